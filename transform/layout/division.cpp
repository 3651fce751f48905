#include "transform/layout/division.h"

#include "analysis/attributes/pointers/accesses.h"
#include "transform/layout/region.h"

#include <algorithm>
#include <utility>

namespace brisk::layout {

namespace {

/// Every use of the variable's address, with its offset.
std::vector<std::pair<Use, int>> usesOf(const Variable& variable) {
  std::vector<std::pair<Use, int>> uses;
  for (const Use use : variable.uses()) {
    const auto* address = use.user->as<Address>();
    if (address == nullptr)
      uses.emplace_back(use, 0);
    else
      for (const Use inner : address->uses())
        uses.emplace_back(inner, address->offset());
  }
  return uses;
}

/// Where a struct may be cut: between its members, unless a pointer could walk from one to the next
/// in steps of one size.
std::set<int> boundariesOf(Type type) {
  std::set<int> cuts{0};
  const auto members = type.members();
  for (std::size_t i = 1; i < members.size(); ++i) {
    const Type before = innermostElement(members[i - 1]);
    const Type after = innermostElement(members[i]);
    const bool runsOn = members[i - 1].isArray() && members[i].isArray() && before.isStruct() &&
                        before.size() == after.size();
    if (!runsOn && members[i].size() != 0)
      cuts.insert(type.offsetOf(i));
  }
  return cuts;
}

} // namespace

bool isArrayOfStructs(Type type) { return type.isArray() && innermostElement(type).isStruct(); }

Division::Division(Variable& whole) : whole_(&whole), cuts_(boundariesOf(whole.valueType())) {}

void Division::makePieces() {
  for (const int start : cuts_) {
    const int end = endOf(start);
    Variable* piece = whole_->module().addVariable(fmt::format("{}.from{}", whole_->name(), start),
                                                   typeBetween(start, end));
    piece->location = whole_->location;
    piece->setReadOnly(whole_->isReadOnly());
    std::vector<std::uint8_t> bytes;
    for (int offset = start; offset < std::min<int>(end, whole_->bytes().size()); ++offset)
      bytes.push_back(whole_->byteAt(offset));
    piece->define(std::move(bytes));
    for (unsigned i = 0; i < whole_->operandCount(); ++i) {
      Relocation relocation = whole_->relocations()[i];
      relocation.offset -= start;
      if (std::cmp_less(relocation.offset, end - start))
        piece->addRelocation(relocation, whole_->operand(i));
    }
    pieces_[start] = piece;
  }
}

void Division::usePieces() {
  for (const auto& [use, offset] : usesOf(*whole_))
    if (auto* instruction = use.user->as<Instruction>())
      cutBlockOperation(*instruction, use.index, offset);
  for (const auto& [use, offset] : usesOf(*whole_)) {
    const auto [start, piece] = *std::prev(pieces_.upper_bound(std::max(offset, 0)));
    use.user->setOperand(use.index, piece->at(offset - start));
  }
}

std::vector<Global*> Division::useWhole() {
  std::vector<Global*> unused;
  for (const auto& [start, piece] : std::exchange(pieces_, {})) {
    for (const auto& [use, offset] : usesOf(*piece))
      use.user->setOperand(use.index, whole_->at(start + offset));
    unused.push_back(piece);
  }
  return unused;
}

int Division::endOf(int offset) const {
  const auto next = cuts_.upper_bound(offset);
  return next != cuts_.end() ? *next : static_cast<int>(whole_->valueType().size());
}

Type Division::typeBetween(int start, int end) const {
  const Type type = whole_->valueType();
  std::vector<Type> members;
  for (std::size_t i = 0; i < type.members().size(); ++i)
    if (type.offsetOf(i) >= start && type.offsetOf(i) < end)
      members.push_back(type.members()[i]);
  if (members.size() == 1)
    return members[0];
  const Type element = innermostElement(members[0]);
  TypeGraph& types = whole_->module().context().types;
  const bool areAlike = std::ranges::all_of(members, [&](Type member) {
    return isArrayOfStructs(member) && innermostElement(member).size() == element.size();
  });
  return areAlike ? types.array(element, (end - start) / element.size()) : types.structure(members);
}

/// Makes one fill or copy for each piece. Those of other structs cut them further.
void Division::cutBlockOperation(Instruction& operation, unsigned operand, int offset) const {
  if ((operation.op() != Op::MemSet && operation.op() != Op::MemCopy) || operand > 1)
    return;
  const int size = facts::sizeFrom(operation.operand(2));
  const int first = endOf(offset) - offset;
  if (size == facts::anySize || size <= first || cuts_.upper_bound(offset) == cuts_.end())
    return;
  Builder builder(*operation.next());
  Instruction* rest = operation.function().duplicate(operation);
  for (unsigned i = 0; i < (operation.op() == Op::MemCopy ? 2 : 1); ++i)
    rest->setOperand(i, builder.offset(operation.operand(i), builder.integer(16, first)));
  rest->setOperand(2, builder.integer(16, size - first));
  operation.setOperand(2, builder.integer(16, first));
  cutBlockOperation(*builder.insert(rest), operand, offset + first);
}

} // namespace brisk::layout
