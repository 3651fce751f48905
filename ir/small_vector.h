/// A vector that keeps its first few elements inside itself. Most lists in a compiler are that
/// short, and each then costs neither an allocation nor a cache miss of its own.
///
/// Unlike with `std::vector`, moving one invalidates pointers to its elements.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <ranges>
#include <type_traits>
#include <utility>

namespace brisk {

template <class T, unsigned inlineCapacity>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>, "elements are moved as bytes");

public:
  using value_type = T;

  SmallVector() = default;
  SmallVector(std::initializer_list<T> items) { append_range(items); }
  SmallVector(std::from_range_t /*tag*/, std::ranges::range auto&& items) { append_range(items); }
  SmallVector(const SmallVector& other) { append_range(other); }
  SmallVector(SmallVector&& other) noexcept { swap(other); }
  SmallVector& operator=(SmallVector other) noexcept {
    swap(other);
    return *this;
  }
  ~SmallVector() { release(); }

  [[nodiscard]] T* data() {
    return isInline() ? reinterpret_cast<T*>(storage_.own) : storage_.heap;
  }
  [[nodiscard]] const T* data() const { return const_cast<SmallVector*>(this)->data(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] auto begin(this auto& self) { return self.data(); }
  [[nodiscard]] auto end(this auto& self) { return self.data() + self.size_; }
  [[nodiscard]] auto& operator[](this auto&& self, std::size_t index) { return self.data()[index]; }
  [[nodiscard]] auto& front(this auto&& self) { return self[0]; }
  [[nodiscard]] auto& back(this auto&& self) { return self[self.size_ - 1]; }

  void push_back(T item) {
    if (size_ == capacity_)
      grow();
    std::construct_at(data() + size_++, item);
  }
  void append_range(std::ranges::range auto&& items) {
    for (const T& item : items)
      push_back(item);
  }
  void insert(const T* position, T item) {
    const std::ptrdiff_t index = position - data();
    push_back(item);
    std::rotate(begin() + index, end() - 1, end());
  }
  void pop_back() { --size_; }
  void erase(T* position) {
    std::move(position + 1, end(), position);
    --size_;
  }
  void eraseIf(auto isErased) { size_ = std::remove_if(begin(), end(), isErased) - begin(); }

  bool operator==(const SmallVector& other) const { return std::ranges::equal(*this, other); }

private:
  [[nodiscard]] bool isInline() const { return capacity_ == inlineCapacity; }
  void swap(SmallVector& other) noexcept {
    std::swap(storage_, other.storage_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }
  void release() {
    if (!isInline())
      std::allocator<T>().deallocate(storage_.heap, capacity_);
  }
  [[gnu::noinline]] void grow() {
    constexpr unsigned leastOnHeap = 4;
    const unsigned capacity = std::max(2 * capacity_, leastOnHeap);
    T* larger = std::allocator<T>().allocate(capacity);
    std::uninitialized_copy(begin(), end(), larger);
    release();
    storage_.heap = larger;
    capacity_ = capacity;
  }

  unsigned size_ = 0;
  unsigned capacity_ = inlineCapacity;
  union Storage {
    T* heap = nullptr;
    alignas(T) std::byte own[inlineCapacity * sizeof(T)];
  } storage_;
};

} // namespace brisk
