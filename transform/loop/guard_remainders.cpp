/// A remainder of a plain sum usually wraps a position round, as in `(head + 1) % size` and
/// `(x + dx + width) % width`. The sum is then seldom twice the divisor, so two comparisons mostly
/// save the division.
#include "transform/loop/expander.h"
#include "transform/loop/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"

#include <algorithm>

namespace brisk {

namespace {

using namespace loop;

constexpr long bytesOfGuards = 16; ///< For each byte of the operands.

/// Whether the value looks like a hash or a random number, rather than a position.
bool isScattered(Value* value, unsigned depth = 3) {
  const auto* source = value->as<Instruction>();
  if (source == nullptr || depth == 0)
    return false;
  const Op op = source->op();
  if (op == Op::Add || op == Op::Sub || classOf(op) == OpClass::Cast)
    return std::ranges::any_of(source->operands(),
                               [&](Value* each) { return isScattered(each, depth - 1); });
  return op == Op::Mul || op == Op::Shl || op == Op::Xor || op == Op::Or || op == Op::Call;
}

bool wrapsPosition(const Instruction* remainder) {
  if ((remainder->op() != Op::URem && remainder->op() != Op::SRem) || isDividedByTable(*remainder))
    return false;
  Value* dividend = remainder->operand(0);
  const auto dividesToo = [&](Use use) {
    return match(use.user, Op::UDiv) != nullptr || match(use.user, Op::SDiv) != nullptr;
  };
  const Instruction* extension = matchExtension(dividend);
  return match(extension != nullptr ? extension->operand(0) : dividend, Op::Add) != nullptr &&
         !isScattered(dividend) && std::ranges::none_of(dividend->uses(), dividesToo);
}

void guard(Instruction& remainder) {
  Value* dividend = remainder.operand(0);
  Value* divisor = remainder.operand(1);
  Block* testing = remainder.block();
  Block* slow = testing->splitBefore(remainder);
  Block* join = slow->splitBefore(*remainder.next());
  Instruction* result = Builder(*join->first()).phi(remainder.type());
  remainder.replaceAllUsesWith(result);
  result->addPair(&remainder, slow);

  const auto leaveIf = [&](Op op, Value* a, Value* b, Block* target) {
    Block* next = testing->splitEdgeTo(*slow);
    endWithBranch(*testing, Builder(*testing->terminator()).binary(op, a, b), target, next);
    return std::exchange(testing, next);
  };
  // Below twice a divisor that is this small, no number is negative.
  const unsigned bits = remainder.type().bits();
  if (remainder.op() == Op::SRem)
    leaveIf(Op::UGe, divisor, Builder(remainder).integer(bits, powerOfTwo(bits - 2)), slow);
  result->addPair(dividend, leaveIf(Op::ULt, dividend, divisor, join));
  Value* reduced = Builder(*testing->terminator()).binary(Op::Sub, dividend, divisor);
  result->addPair(reduced, leaveIf(Op::ULt, reduced, divisor, join));
}

} // namespace

Changed guardRemainders(Function& function, PassContext& context) {
  std::vector<Instruction*> remainders = function.instructions();
  std::erase_if(remainders, std::not_fn(wrapsPosition));
  if (remainders.empty())
    return Changed::No;
  Nest nest(function, context);
  std::erase_if(remainders, [&](const Instruction* each) {
    return !spend(context, bytesOfGuards * each->type().size(),
                  costOf(*each).cycles * nest.runs(each->block()) / 2);
  });
  for (Instruction* each : remainders) {
    context.diagnostics.remark(each->location, "this remainder is tried by subtraction first");
    guard(*each);
  }
  return counted(context, "remainders guarded", std::ssize(remainders));
}

} // namespace brisk
