/// The states that attributes move through. Every lattice is ordered the same way: it starts at
/// the most hopeful claim, and `join` weakens it just enough to cover another.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace brisk::facts {

/// A default-constructed element is the best. `join` tells whether it changed anything.
template <class L>
concept Lattice = std::regular<L> && requires(L element, const L other) {
  { L::worst() } -> std::same_as<L>;
  { element.join(other) } -> std::same_as<bool>;
};

/// Replaces `element` with `joined`, and tells whether they differed.
template <class T>
bool assign(T& element, T joined) {
  const bool differs = !(element == joined);
  element = std::move(joined);
  return differs;
}

/// Something that is taken not to happen until it is seen to.
struct Possibility {
  bool isPossible = false;

  static Possibility worst() { return {true}; }
  bool join(Possibility other) { return assign(isPossible, isPossible || other.isPossible); }
  bool operator==(const Possibility&) const = default;
};

/// The members of a small enumeration that have been seen.
template <class Enum>
class FlagSet {
public:
  FlagSet() = default;
  FlagSet(std::initializer_list<Enum> flags) {
    for (const Enum flag : flags)
      bits_ |= maskOf(flag);
  }
  static FlagSet worst() {
    FlagSet all;
    all.bits_ = ~0U;
    return all;
  }

  [[nodiscard]] bool has(Enum flag) const { return (bits_ & maskOf(flag)) != 0; }
  bool join(FlagSet other) { return assign(bits_, bits_ | other.bits_); }
  bool operator==(const FlagSet&) const = default;

private:
  static unsigned maskOf(Enum flag) { return 1U << static_cast<unsigned>(flag); }
  unsigned bits_ = 0;
};

/// Up to `limit` values, in order of arrival; beyond that, any value.
template <class T, std::size_t limit>
struct SmallSet {
  std::vector<T> members;
  bool isAny = false;

  static SmallSet worst() { return {{}, true}; }
  bool join(const SmallSet& other) {
    const std::size_t before = members.size();
    for (const T& member : other.members)
      if (!std::ranges::contains(members, member))
        members.push_back(member);
    if (isAny || other.isAny || members.size() > limit) {
      members.clear();
      return !std::exchange(isAny, true);
    }
    return members.size() != before;
  }
  bool operator==(const SmallSet&) const = default;
};

/// A quantity that is taken to be zero until a larger one is seen.
struct RisingInteger {
  unsigned value = 0;

  static RisingInteger worst() { return {std::numeric_limits<unsigned>::max()}; }
  bool join(RisingInteger other) { return assign(value, std::max(value, other.value)); }
  bool operator==(const RisingInteger&) const = default;
};

/// A set of dense numbers, with no upper limit.
class BitSet {
public:
  static BitSet worst();

  [[nodiscard]] bool has(unsigned member) const {
    return (word(member / wordBits) >> member % wordBits & 1) != 0;
  }
  void set(unsigned member, bool isMember = true);
  /// Of a finite set.
  [[nodiscard]] std::vector<unsigned> members() const;
  bool join(const BitSet& other);
  void intersect(const BitSet& other);
  bool operator==(const BitSet&) const = default;

private:
  static constexpr unsigned wordBits = 64;
  [[nodiscard]] std::uint64_t word(std::size_t index) const {
    return index < words_.size() ? words_[index] : rest_;
  }
  template <class Operation>
  bool combine(const BitSet& other, Operation operation);
  void trim();

  std::vector<std::uint64_t> words_; ///< The last differs from `rest_`.
  std::uint64_t rest_ = 0;           ///< Every further word.
};

} // namespace brisk::facts
