/// Clearing the bytes that nothing wants cuts the carries into them, and gives the variables and
/// arguments that hold them ranges by which they are narrowed.
#include "analysis/attributes/values/wanted_bytes.h"
#include "analysis/program_facts.h"
#include "analysis/range.h"
#include "transform/interprocedural/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"

#include <bit>

namespace brisk {

namespace {

struct Cut {
  Instruction* user;
  unsigned operand;
  unsigned bits; ///< Those that are kept.
};

bool fitsAlready(const Value* value, unsigned bits) {
  if (const auto* number = value->as<Number>())
    return number->toUnsigned() <= lowBits(bits);
  const Instruction* extension = match(value, Op::ZExt);
  return value->is<Undefined>() ||
         (extension != nullptr && extension->operand(0)->type().bits() <= bits);
}

void findCuts(Instruction& user, facts::Solver& solver, std::vector<Cut>& cuts) {
  for (unsigned index = 0; index < user.operandCount(); ++index) {
    const Value* value = user.operand(index);
    const auto bits =
        static_cast<unsigned>(std::bit_width(facts::wantedOfOperand(solver, user, index)));
    if (bits < 64 && bits < value->type().bits() && value->type().bits() <= 64 &&
        !fitsAlready(value, bits))
      cuts.push_back({&user, index, bits});
  }
}

/// Bounds speak of whole values, and the unwanted bits are about to change.
void forgetBoundsOfParts(const Function& function, facts::Solver& solver) {
  const DemandedBits wanted = facts::wantedBitsIn(solver, function);
  const auto forget = [&](Value* value) {
    if (value->bounds() && wanted.of(value) != lowBits(value->type().bits()))
      value->setBounds(std::nullopt);
  };
  std::ranges::for_each(function.arguments(), forget);
  std::ranges::for_each(function.instructions(), forget);
}

} // namespace

Changed clearUnwantedBytes(Module& module, PassContext& context) {
  ProgramFacts& facts = context.analyses.factsOf(module);
  facts::Solver& solver = facts.solver();
  facts::solveWantedBytes(solver);
  std::vector<Cut> cuts;
  for (const Function* function : module.definedFunctions())
    for (Instruction* user : function->instructions())
      findCuts(*user, solver, cuts);
  if (cuts.empty())
    return Changed::No;

  for (const Function* function : module.definedFunctions())
    forgetBoundsOfParts(*function, solver);
  for (const auto& [user, operand, bits] : cuts) {
    Builder builder(*user);
    const unsigned width = user->operand(operand)->type().bits();
    user->setOperand(operand,
                     bits == 0
                         ? builder.integer(width, 0)
                         : builder.resize(truncated(builder, user->operand(operand), bits), width));
  }
  return counted(context, "values cut to the bytes that are wanted", std::ssize(cuts));
}

} // namespace brisk
