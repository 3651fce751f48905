#include "frontend/lower/delay_loops.h"

#include "frontend/lower/flow.h"

#include <algorithm>

namespace brisk::c {

namespace {

bool isEmpty(const Stmt& statement) {
  if (const auto* block = std::get_if<Compound>(&statement.node))
    return std::ranges::all_of(block->statements,
                               [](const Stmt* inner) { return isEmpty(*inner); });
  return std::holds_alternative<Continue>(statement.node);
}

/// Whether the expression only steps one integer variable, and compares it with constants and other
/// variables. Notes that variable in `counter`.
bool onlyCounts(const Expr& expression, const Symbol*& counter) {
  if (const auto* update = expression.as<Update>()) {
    const auto* target = update->target->as<Reference>();
    if (target == nullptr || update->operand->integerValue() == nullptr ||
        (counter != nullptr && counter != target->symbol))
      return false;
    counter = target->symbol;
  }
  if (expression.as<Reference>() != nullptr)
    return expression.type.isInteger() && !expression.type.holdsVolatile();
  if (expression.isLvalue() || expression.as<Call>() != nullptr ||
      expression.as<Assembly>() != nullptr || expression.as<Assignment>() != nullptr ||
      expression.as<Logical>() != nullptr)
    return false;
  return std::ranges::all_of(expression.operands(),
                             [&](const Expr* operand) { return onlyCounts(*operand, counter); });
}

} // namespace

const Symbol* delayCounter(const Loop& loop) {
  const Symbol* counter = nullptr;
  const bool counts = loop.condition != nullptr && isEmpty(*loop.body) &&
                      onlyCounts(*loop.condition, counter) &&
                      (loop.step == nullptr || onlyCounts(*loop.step, counter));
  return counts ? counter : nullptr;
}

void markIfDelay(const CountingLoop& loop, Diagnostics& diagnostics) {
  Instruction& test = *loop.test;
  if (test.isErased() || test.op() != Op::Branch || mayReadBeforeWriting(*loop.exit, loop.counter))
    return;
  test.set(Flag::Delay);
  diagnostics.warning("delay-loop", test.location,
                      "this empty loop is kept as a delay, but it does not take as long as cc65's");
}

} // namespace brisk::c
