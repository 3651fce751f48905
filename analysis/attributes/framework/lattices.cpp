#include "analysis/attributes/framework/lattices.h"

#include <bit>
#include <functional>

namespace brisk::facts {

BitSet BitSet::worst() {
  BitSet all;
  all.rest_ = ~std::uint64_t{0};
  return all;
}

void BitSet::set(unsigned member, bool isMember) {
  if (has(member) == isMember)
    return;
  words_.resize(std::max<std::size_t>(words_.size(), member / wordBits + 1), rest_);
  words_[member / wordBits] ^= std::uint64_t{1} << member % wordBits;
  trim();
}

std::vector<unsigned> BitSet::members() const {
  std::vector<unsigned> found;
  for (unsigned index = 0; index < words_.size(); ++index)
    for (std::uint64_t rest = words_[index]; rest != 0; rest &= rest - 1)
      found.push_back(index * wordBits + std::countr_zero(rest));
  return found;
}

template <class Operation>
bool BitSet::combine(const BitSet& other, Operation operation) {
  words_.resize(std::max(words_.size(), other.words_.size()), rest_);
  bool changed = assign(rest_, operation(rest_, other.rest_));
  for (std::size_t index = 0; index < words_.size(); ++index)
    changed |= assign(words_[index], operation(words_[index], other.word(index)));
  trim();
  return changed;
}

bool BitSet::join(const BitSet& other) { return combine(other, std::bit_or{}); }

void BitSet::intersect(const BitSet& other) { combine(other, std::bit_and{}); }

void BitSet::trim() {
  while (!words_.empty() && words_.back() == rest_)
    words_.pop_back();
}

} // namespace brisk::facts
