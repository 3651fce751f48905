/// A copy of a list of pointers, so that the list may change during a walk over it.
///
/// A large function does not fit the processor's cache, and its pieces lie scattered. So a walk
/// asks for each object some steps before it gets there.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace brisk {

/// How many steps of a walk cover the wait for memory.
inline constexpr std::size_t prefetchDistance = 16;

template <class T>
void prefetch(const T* object) {
  constexpr std::size_t cacheLine = 64;
#pragma GCC unroll 4
  for (std::size_t offset = 0; offset < sizeof(T); offset += cacheLine)
    __builtin_prefetch(reinterpret_cast<const char*>(object) + offset);
}

class Block;
class Instruction;
/// Asks for what a walk will need `prefetchDistance` steps after `position`.
void prefetchAhead(Block* const* position);
void prefetchAhead(Instruction* const* position);

template <class T>
class Snapshot {
public:
  class Iterator {
  public:
    using value_type = T*;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(T* const* position, T* const* end) : position_(position), end_(end) {}
    T* operator*() const { return *position_; }
    Iterator& operator++() {
      if (std::cmp_greater(end_ - position_, prefetchDistance))
        prefetchAhead(position_);
      ++position_;
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator&) const = default;

  private:
    T* const* position_ = nullptr;
    T* const* end_ = nullptr;
  };

  explicit Snapshot(std::vector<T*> items) : items_(std::move(items)) {}
  [[nodiscard]] Iterator begin() const { return {items_.data(), items_.data() + items_.size()}; }
  [[nodiscard]] Iterator end() const {
    return {items_.data() + items_.size(), items_.data() + items_.size()};
  }
  [[nodiscard]] std::size_t size() const { return items_.size(); }
  /// For a work list.
  operator std::vector<T*>() && { return std::move(items_); }

private:
  std::vector<T*> items_;
};

} // namespace brisk
