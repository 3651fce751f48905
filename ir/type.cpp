#include "ir/type.h"

#include <limits>
#include <unordered_set>
#include <utility>

namespace brisk {

void Type::followRefinements() const {
  TypeNode* root = node_;
  while (root->forward != nullptr)
    root = root->forward;
  while (node_ != root)
    node_ = std::exchange(node_->forward, root);
}

/// A concrete type stays concrete, so that answer is kept, for every type met on the way.
bool Type::isAbstract() const {
  if (node().isKnownConcrete)
    return false;
  std::vector<TypeNode*> reached{&node()};
  std::unordered_set<std::uint32_t> seen{id()};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    if (reached[next]->head.kind == TypeKind::Opaque)
      return true;
    for (const Type& part : reached[next]->parts)
      if (!part.node().isKnownConcrete && seen.insert(part.id()).second)
        reached.push_back(&part.node());
  }
  for (TypeNode* concrete : reached)
    concrete->isKnownConcrete = true;
  return false;
}

bool Type::isValidIndex(std::int64_t index) const {
  const auto position = static_cast<std::uint64_t>(index);
  return isArray() ? position < count() : isStruct() && isSized() && position < members().size();
}

Type Type::typeAt(std::int64_t index) const { return isArray() ? element() : members()[index]; }

std::int64_t Type::offsetOf(std::int64_t index) const {
  return isArray() ? index * static_cast<std::int64_t>(element().size()) : node().offsets.at(index);
}

bool Type::convertsLosslesslyTo(Type other) const {
  if (*this == other)
    return true;
  if (!isScalar() || !other.isScalar() || isFloat())
    return false;
  if (other.isFloat())
    return isInteger() && bits() <= std::numeric_limits<float>::digits;
  const auto significantBits = [](Type type) {
    return type.isPointer() && type.addressSpace() == AddressSpace::ZeroPage ? 8 : type.bits();
  };
  return significantBits(*this) <= significantBits(other);
}

} // namespace brisk
