#include "analysis/conditions.h"

#include "analysis/subscripts.h"
#include "ir/context.h"

#include <boost/range/algorithm_ext/erase.hpp>

#include <algorithm>

namespace brisk {

namespace {

constexpr unsigned deepestConjunction = 4;
constexpr unsigned longestReversal = 3;

void addConsequences(Value* test, bool holds, const Block& block, unsigned depth,
                     ConditionList& conditions) {
  conditions.push_back({Op::Eq, test, block.function().context().boolean(holds), &block});
  const auto* instruction = test->as<Instruction>();
  if (instruction == nullptr)
    return;
  if (isComparison(instruction->op())) {
    const Op op = holds ? instruction->op() : inverted(instruction->op());
    conditions.push_back({op, instruction->operand(0), instruction->operand(1), &block});
    conditions.push_back({swapped(op), instruction->operand(1), instruction->operand(0), &block});
  } else if (instruction->op() == (holds ? Op::And : Op::Or) && depth < deepestConjunction) {
    for (Value* part : instruction->operands())
      addConsequences(part, holds, block, depth + 1, conditions);
  }
}

ConditionList caseBounds(const Instruction& choice, const Block& to) {
  std::vector<Number*> cases;
  for (unsigned index = 1; index < choice.operandCount(); ++index)
    if (choice.blocks()[index] == &to)
      cases.push_back(choice.operand(index)->as<Number>());
  const auto [least, greatest] = std::ranges::minmax(cases, {}, &Number::toUnsigned);
  if (least == greatest)
    return {{Op::Eq, choice.operand(0), least, &to}};
  return {{Op::UGe, choice.operand(0), least, &to}, {Op::ULe, choice.operand(0), greatest, &to}};
}

/// The predecessor through which every first visit to the block comes, or null.
const Block* onlyWayInto(const Block& block, const Dominators& dominators) {
  const Block* parent = dominators.parent(&block);
  const bool isOnly = std::ranges::all_of(block.predecessors(), [&](const Block* predecessor) {
    return predecessor == parent || dominators.dominates(&block, predecessor);
  });
  return isOnly ? parent : nullptr;
}

/// The orders of two values for which the comparison holds, as a set.
unsigned ordersOf(Op comparison) {
  enum : unsigned { Less = 1, Equal = 2, Greater = 4 };
  switch (toUnsigned(comparison)) {
  case Op::Eq: return Equal;
  case Op::Ne: return Less | Greater;
  case Op::ULt: return Less;
  case Op::ULe: return Less | Equal;
  case Op::UGt: return Greater;
  default: return Greater | Equal;
  }
}

/// Adds the constants that `value` is compared with, and their neighbours.
void addStops(const Value* value, std::int64_t offset, unsigned depth,
              std::vector<std::int64_t>& stops) {
  constexpr std::size_t mostUsesRead = 16;
  for (const Use use : value->uses().first(std::min(value->uses().size(), mostUsesRead))) {
    const auto* user = use.user->as<Instruction>();
    const auto* number = user->operandCount() == 2 ? user->operand(1)->as<Number>() : nullptr;
    if (isComparison(user->op()) && number != nullptr)
      for (const int nudge : {-1, 0, 1})
        stops.push_back(static_cast<std::int64_t>(static_cast<std::uint64_t>(number->toSigned()) -
                                                  offset + nudge));
    else if (depth != 0 && user->op() != Op::Shl && reversibleSource(user) == value)
      addStops(user,
               number != nullptr ? static_cast<std::int16_t>(offset + number->toUnsigned())
                                 : offset,
               depth - 1, stops);
  }
}

} // namespace

std::optional<bool> Condition::decides(Op comparison, const Value* a, const Value* b) const {
  const bool sameOrder = isCommutative(op) || isCommutative(comparison) ||
                         isSignedComparison(op) == isSignedComparison(comparison);
  if (a != subject || b != other || !sameOrder)
    return std::nullopt;
  const unsigned common = ordersOf(op) & ordersOf(comparison);
  return common == 0 || common == ordersOf(op) ? std::optional(common != 0) : std::nullopt;
}

ConditionList conditionsWhen(Value* test, bool holds, const Block& block) {
  ConditionList conditions;
  addConsequences(test, holds, block, 0, conditions);
  boost::remove_erase_if(conditions,
                         [](const Condition& each) { return each.subject->isConstant(); });
  return conditions;
}

ConditionList conditionsOnEdge(const Block& from, const Block& to) {
  const Instruction& exit = *from.terminator();
  if (exit.op() == Op::Branch && exit.blocks()[0] != exit.blocks()[1])
    return conditionsWhen(exit.operand(0), exit.blocks()[0] == &to, to);
  if (exit.op() == Op::Switch && exit.blocks()[0] != &to && !exit.operand(0)->isConstant())
    return caseBounds(exit, to);
  return {};
}

std::vector<std::int64_t> wideningStops(const Value* value) {
  std::vector<std::int64_t> stops;
  addStops(value, 0, 2, stops);
  return stops;
}

Value* reversibleSource(const Value* value) {
  const auto* instruction = value->as<Instruction>();
  if (instruction == nullptr)
    return nullptr;
  const Op op = instruction->op();
  const bool isReversible =
      op == Op::ZExt || op == Op::SExt ||
      ((op == Op::Add || op == Op::Shl || op == Op::Or) && instruction->operand(1)->is<Number>());
  return isReversible && !instruction->operand(0)->isConstant() ? instruction->operand(0) : nullptr;
}

Conditions::Conditions(const Dominators& dominators) : dominators_(dominators) {
  const auto fromStores = conditionsFromStores(dominators);
  unsigned visited = 0;
  for (const Block* block : dominators.preorder()) {
    preorder_[block] = visited++;
    if (const Block* from = onlyWayInto(*block, dominators))
      for (const Condition& condition : conditionsOnEdge(*from, *block))
        file(condition);
    for (const Condition& condition : fromStores[block])
      file(condition);
  }
}

void Conditions::file(const Condition& condition) {
  const Value* value = condition.subject;
  for (unsigned step = 0; value != nullptr && step < longestReversal; ++step) {
    if (listOf_[value] == noNode) {
      listOf_[value] = lists_.size();
      lists_.emplace_back();
    }
    List& list = lists_[listOf_[value]];
    list.push_back({condition, nearest(list, condition.block), preorder_[condition.block]});
    value = reversibleSource(value);
  }
}

unsigned Conditions::nearest(const List& list, const Block* block) const {
  const auto after = std::ranges::upper_bound(list, preorder_[block], {}, &Filed::preorder);
  unsigned index = after == list.begin() ? noNode : after - list.begin() - 1;
  while (index != noNode && !dominators_.dominates(list[index].condition.block, block))
    index = list[index].enclosing;
  return index;
}

} // namespace brisk
