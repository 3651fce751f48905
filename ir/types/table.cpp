#include "ir/types/table.h"

#include <algorithm>

namespace brisk {

namespace {

/// Sizes stop growing here, far beyond any object, so that no sum or 16-bit multiple overflows.
constexpr std::uint64_t largestSize = std::uint64_t{1} << 40;

std::uint64_t keyOf(const TypeHead& head, std::span<const Type> parts) {
  std::uint64_t key = hashOf(head);
  for (const Type& part : parts)
    key = combineHashes(key, part.id());
  return key;
}

} // namespace

/// Multiplies by 2^64 over the golden ratio, and folds the well-mixed high bits down.
std::uint64_t combineHashes(std::uint64_t hash, std::uint64_t more) {
  const std::uint64_t product = (hash + more + 1) * 0x9e3779b97f4a7c15;
  return product ^ (product >> 29);
}

std::uint64_t hashOf(const TypeHead& head) {
  const auto field = [](auto value, unsigned shift) { return std::uint64_t(value) << shift; };
  const std::uint64_t tags = field(head.kind, 0) | field(head.space, 8) |
                             field(head.convention, 16) | field(head.isVariadic, 24);
  return combineHashes(combineHashes(0, tags), head.count);
}

bool layOut(TypeNode& node) {
  const Type type(&node);
  const bool isAggregate = type.isArray() || type.isStruct();
  const bool canBeSized =
      type.isScalar() || (isAggregate && std::ranges::all_of(node.parts, &Type::isSized));
  if (node.isSized || !canBeSized)
    return false;
  node.isSized = true;
  if (type.isScalar()) {
    node.size = (type.bits() + 7) / 8;
  } else if (type.isArray()) {
    const std::uint64_t each = type.element().size();
    node.size = each != 0 && type.count() > largestSize / each ? largestSize : each * type.count();
  } else {
    for (const Type& member : node.parts) {
      node.offsets.push_back(node.size);
      node.size = std::min(node.size + member.size(), largestSize);
    }
  }
  return true;
}

Type TypeTable::intern(const TypeHead& head, std::span<const Type> parts) {
  const std::uint64_t key = keyOf(head, parts);
  if (TableNode* known = find(key, head, parts))
    return Type(known);

  TableNode& node = add(head);
  node.parts.assign(parts.begin(), parts.end());
  node.isKnownConcrete = true;
  for (const Type& part : parts) {
    if (!part.node().isKnownConcrete) {
      node.isKnownConcrete = false;
      nodeOf(part).users.push_back(&node);
    }
  }
  layOut(node);
  node.key = key;
  nodesByKey_.emplace(key, &node);
  return Type(&node);
}

Type TypeTable::addOpaque() { return Type(&add({TypeKind::Opaque})); }

TableNode& TypeTable::refile(TableNode& node) {
  remove(node);
  node.key = keyOf(node.head, node.parts);
  if (TableNode* known = find(node.key, node.head, node.parts))
    return *known;
  nodesByKey_.emplace(node.key, &node);
  return node;
}

void TypeTable::remove(const TableNode& node) {
  const auto [first, last] = nodesByKey_.equal_range(node.key);
  const auto entry = std::find_if(first, last, [&](auto filed) { return filed.second == &node; });
  if (entry != last)
    nodesByKey_.erase(entry);
}

Cycle& TypeTable::addCycle() {
  return cycles_.emplace_back(Cycle{.id = static_cast<unsigned>(cycles_.size())});
}

void TypeTable::file(Cycle& cycle) {
  remove(cycle);
  cycle.key = std::ranges::fold_left(cycle.shapes, std::uint64_t{0}, combineHashes);
  cycleIdsByKey_.emplace(cycle.key, cycle.id);
}

void TypeTable::remove(const Cycle& cycle) { cycleIdsByKey_.erase({cycle.key, cycle.id}); }

std::vector<Cycle*> TypeTable::lookalikesOf(const Cycle& cycle) {
  std::vector<Cycle*> found;
  for (auto entry = cycleIdsByKey_.lower_bound({cycle.key, 0});
       entry != cycleIdsByKey_.end() && entry->first == cycle.key; ++entry)
    if (entry->second != cycle.id)
      found.push_back(&cycles_[entry->second]);
  return found;
}

TableNode& TypeTable::add(const TypeHead& head) {
  TableNode& node = nodes_.emplace_back();
  node.head = head;
  node.id = nodes_.size() - 1;
  return node;
}

TableNode* TypeTable::find(std::uint64_t key, const TypeHead& head,
                           std::span<const Type> parts) const {
  for (auto [entry, last] = nodesByKey_.equal_range(key); entry != last; ++entry)
    if (entry->second->head == head && std::ranges::equal(entry->second->parts, parts))
      return entry->second;
  return nullptr;
}

} // namespace brisk
