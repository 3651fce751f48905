/// The states that attributes move through. Every lattice is ordered the same way: it starts at
/// the most hopeful claim, and `join` weakens it just enough to cover another.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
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

/// A set of dense numbers, with no upper limit.
class BitSet {
public:
  [[nodiscard]] bool isEmpty() const { return words_.empty(); }
  [[nodiscard]] bool has(unsigned member) const {
    return member / wordBits < words_.size() &&
           (words_[member / wordBits] >> member % wordBits & 1) != 0;
  }
  void add(unsigned member) {
    words_.resize(std::max<std::size_t>(words_.size(), member / wordBits + 1));
    words_[member / wordBits] |= std::uint64_t{1} << member % wordBits;
  }
  [[nodiscard]] std::vector<unsigned> members() const {
    std::vector<unsigned> found;
    for (unsigned index = 0; index < words_.size(); ++index)
      for (std::uint64_t word = words_[index]; word != 0; word &= word - 1)
        found.push_back(index * wordBits + std::countr_zero(word));
    return found;
  }
  bool join(const BitSet& other) {
    words_.resize(std::max(words_.size(), other.words_.size()));
    bool changed = false;
    for (std::size_t index = 0; index < other.words_.size(); ++index)
      changed |= assign(words_[index], words_[index] | other.words_[index]);
    return changed;
  }
  bool operator==(const BitSet&) const = default;

private:
  static constexpr unsigned wordBits = 64;
  std::vector<std::uint64_t> words_;
};

} // namespace brisk::facts
