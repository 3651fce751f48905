/// An operation is narrowed on its own: its operands are truncated, which is free, and its result
/// extended. Between two narrowed operations the casts cancel.
#include "analysis/demanded_bits.h"
#include "analysis/function_analyses.h"
#include "analysis/scev/evolution.h"
#include "transform/scalar/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"
#include "transform/utils/ssa_updater.h"

#include <algorithm>
#include <bit>

namespace brisk {

namespace {

struct Narrowing {
  unsigned bits = 0; ///< None, when the instruction stays as it is.
  Op op = Op::Add;
  bool isSigned = false;    ///< How the result extends.
  Value* against = nullptr; ///< A comparison's new second operand, if any.
};

using Plan = SideTable<Value, Narrowing>;

unsigned wholeBytes(unsigned bits) { return std::max((bits + 7) / 8 * 8, 8U); }

/// The width that the instruction works in, or 0 if it is not one that can be narrowed.
unsigned widthOf(const Instruction& instruction) {
  const Op op = instruction.op();
  if (classOf(op) > OpClass::Comparison && op != Op::Select && op != Op::Phi && op != Op::Switch)
    return 0;
  const Type type =
      isComparison(op) || op == Op::Switch ? instruction.operand(0)->type() : instruction.type();
  return type.isInteger() && type.bits() > 8 && type.bits() <= 64 ? type.bits() : 0;
}

/// Whether the low bits of the result depend only on the low bits of the operands.
bool ignoresHighBits(Op op) {
  return op <= Op::Mul || (op >= Op::And && op <= Op::Shl) || op == Op::Select || op == Op::Phi;
}

/// The narrowest width that holds the values, unsigned if that does as well.
Narrowing holding(Op op, const Range& range) {
  const unsigned unsignedBits = wholeBytes(range.unsignedBits());
  const unsigned signedBits = wholeBytes(range.signedBits());
  return {std::min(unsignedBits, signedBits), op, signedBits < unsignedBits};
}

/// Two values that lie close together are equal when their low bytes are.
Narrowing forEquality(Op op, const Range& a, const Range& b) {
  const Range distance = binaryRange(Op::Sub, a, b);
  const WideInt farthest = std::max(-WideInt{distance.signedMin()}, WideInt{distance.signedMax()});
  return {wholeBytes(std::min<unsigned>(std::bit_width(static_cast<std::uint64_t>(farthest)),
                                        holding(op, a.join(b)).bits)),
          op};
}

Narrowing forComparison(const Instruction& test, const Range& a, const Range& b) {
  const Op op = test.op();
  if (isCommutative(op))
    return forEquality(op, a, b);
  Narrowing best = holding(op, a.join(b));
  best.op = best.isSigned ? op : toUnsigned(op);
  // `i < 256` is `i != 256` when nothing else fails it, and then a byte counts all the way.
  for (const bool holds : {false, true}) {
    const auto only =
        b.onlyValue() ? constrain(holds ? op : inverted(op), a, b).onlyValue() : std::nullopt;
    if (!only)
      continue;
    Narrowing equality = forEquality(holds ? Op::Eq : Op::Ne, a, Range::constant(a.bits(), *only));
    equality.against = test.function().context().integer(a.bits(), *only);
    best = equality.bits < best.bits ? equality : best;
  }
  return best;
}

Narrowing byRange(const Instruction& instruction, const Ranges& ranges) {
  const Op op = instruction.op();
  const auto operand = [&](unsigned index) {
    return ranges.at(instruction.operand(index), instruction.block());
  };
  if (ignoresHighBits(op))
    return holding(op, ranges.of(&instruction));
  switch (op) {
  case Op::Switch: return holding(op, operand(0));
  case Op::LShr: return {wholeBytes(operand(0).unsignedBits()), op};
  case Op::AShr: return {wholeBytes(operand(0).signedBits()), op, true};
  case Op::UDiv:
  case Op::URem: return {wholeBytes(operand(0).join(operand(1)).unsignedBits()), op};
  case Op::SDiv:
  case Op::SRem:
    return {wholeBytes(operand(0).join(operand(1)).join(ranges.of(&instruction)).signedBits()), op,
            true};
  default: return forComparison(instruction, operand(0), operand(1));
  }
}

/// A sign extension costs about as much as the high byte of an addition, so it must replace another
/// or soon be cancelled.
bool paysForExtension(const Instruction& instruction, const Plan& plan, const Ranges& ranges) {
  const Op op = instruction.op();
  const unsigned bits = plan[&instruction].bits;
  if (!ignoresHighBits(op) || op == Op::Mul)
    return true;
  const auto isExtended = [&](Value* operand) {
    return match(operand, Op::SExt) != nullptr && operand->hasOneUse();
  };
  const auto needsNoSign = [&](Use use) {
    const auto* user = use.user->as<Instruction>();
    const unsigned read = user->op() == Op::Trunc ? user->type().bits() : plan[user].bits;
    return (read != 0 && read <= bits) || ranges.at(&instruction, blockOfUse(use)).isNonNegative();
  };
  return (op != Op::Phi && std::ranges::any_of(instruction.operands(), isExtended)) ||
         std::ranges::all_of(instruction.uses(), needsNoSign);
}

Plan planByRanges(const Function& function, FunctionAnalyses& known) {
  // Trip counts bound the counters that no branch tests.
  scev::Evolution& evolution = known.evolution();
  const Ranges ranges(function, known.dominators(), [&](const Value* value) {
    return match(value, Op::Phi) != nullptr && value->type().isInteger() && value->type().bits() > 8
               ? evolution.rangeOf(value)
               : std::nullopt;
  });
  Plan plan;
  std::vector<const Instruction*> extended;
  for (Instruction* instruction : function.instructions()) {
    if (widthOf(*instruction) == 0 || !ranges.isReached(instruction->block()))
      continue;
    if (const Narrowing narrowing = byRange(*instruction, ranges);
        narrowing.bits < widthOf(*instruction)) {
      plan[instruction] = narrowing;
      if (narrowing.isSigned)
        extended.push_back(instruction);
    }
  }
  while (std::erase_if(extended, [&](const Instruction* instruction) {
           const bool pays = paysForExtension(*instruction, plan, ranges);
           plan[instruction].bits = pays ? plan[instruction].bits : 0;
           return !pays;
         }) != 0) {
  }
  return plan;
}

Plan planByDemand(const Function& function) {
  const DemandedBits demanded(function);
  Plan plan;
  for (const Instruction* instruction : function.instructions()) {
    const Op op = instruction->op();
    const bool shiftsRight = op == Op::LShr || op == Op::AShr;
    if (widthOf(*instruction) == 0 || (!ignoresHighBits(op) && !shiftsRight))
      continue;
    std::uint64_t needed = demanded.of(instruction);
    if (shiftsRight)
      needed |= demandedOfOperand(*instruction, 0, needed);
    if (const unsigned bits = wholeBytes(std::bit_width(needed)); bits < widthOf(*instruction))
      plan[instruction] = {bits, shiftsRight ? Op::LShr : op};
  }
  return plan;
}

/// The cases that the value cannot take must go first, or they would land on ones that it can.
void narrowSwitch(Instruction& choice, const Narrowing& narrowing) {
  dropCases(choice, [&](const Number& value, const Block*) {
    return narrowing.isSigned ? wrapSigned(value.value(), narrowing.bits) != value.signedValue()
                              : wrapUnsigned(value.value(), narrowing.bits) != value.value();
  });
  Builder builder(choice);
  for (unsigned index = 0; index < choice.operandCount(); ++index)
    choice.setOperand(index, truncated(builder, choice.operand(index), narrowing.bits));
}

void narrow(Instruction& instruction, const Narrowing& narrowing) {
  if (instruction.op() == Op::Switch)
    return narrowSwitch(instruction, narrowing);
  const Type wide = instruction.type();
  if (narrowing.against != nullptr)
    instruction.setOperand(1, narrowing.against);
  instruction.setOp(narrowing.op);
  const bool isPhi = instruction.op() == Op::Phi;
  if (!isComparison(instruction.op())) {
    Builder after(isPhi ? *instruction.block()->firstNonPhi() : *instruction.next());
    after.location = isPhi ? after.location : instruction.location;
    Instruction* extension = after.add(narrowing.isSigned ? Op::SExt : Op::ZExt, wide, {});
    instruction.replaceAllUsesWith(extension);
    instruction.setType(after.integerType(narrowing.bits));
    extension->addOperand(&instruction);
  }
  for (unsigned index = 0; index < instruction.operandCount(); ++index) {
    Value* operand = instruction.operand(index);
    if (operand->type().bits() <= narrowing.bits)
      continue;
    Builder builder(isPhi ? *instruction.blocks()[index]->terminator() : instruction);
    instruction.setOperand(index, truncated(builder, operand, narrowing.bits));
  }
}

Changed carryOut(const Plan& plan, Function& function, PassContext& context) {
  auto changed = Changed::No;
  for (Instruction* instruction : function.instructions()) {
    if (plan[instruction].bits != 0) {
      narrow(*instruction, plan[instruction]);
      context.count("operations narrowed");
      changed = Changed::Yes;
    }
  }
  return changed;
}

/// Drops the masks, and the copies of the sign, that only touch bits which nothing uses.
Changed ignoreUnusedBits(Function& function) {
  const DemandedBits demanded(function);
  auto changed = Changed::No;
  for (Instruction* instruction : function.instructions()) {
    const Op op = instruction->op();
    if (!instruction->type().isInteger() || instruction->type().bits() > 64)
      continue;
    const std::uint64_t used = demanded.of(instruction);
    const auto constant =
        op >= Op::And && op <= Op::AShr ? matchConstant(instruction, op) : std::nullopt;
    const std::uint64_t operand = constant ? constant->number->toUnsigned() : 0;
    const unsigned bits = instruction->type().bits();
    if (op == Op::SExt && used <= lowBits(instruction->operand(0)->type().bits()))
      instruction->setOp(Op::ZExt);
    else if (constant && op == Op::AShr && operand < bits && used <= lowBits(bits - operand))
      instruction->setOp(Op::LShr);
    else if (constant && op <= Op::Xor && (used & (op == Op::And ? ~operand : operand)) == 0)
      instruction->replaceWith(constant->value);
    else
      continue;
    changed = Changed::Yes;
  }
  return changed;
}

} // namespace

/// Changing unused bits makes ranges untrue, so the steps do not share their analyses.
Changed narrowIntegers(Function& function, PassContext& context) {
  auto changed =
      carryOut(planByRanges(function, *context.analyses.of(function)), function, context);
  if (changed == Changed::Yes)
    simplifyInstructions(function, context);
  changed |= ignoreUnusedBits(function);
  changed |= carryOut(planByDemand(function), function, context);
  return changed;
}

} // namespace brisk
