#include "analysis/attributes/values/liveness.h"
#include "analysis/program_facts.h"
#include "transform/interprocedural/passes.h"
#include "transform/interprocedural/signature.h"

namespace brisk {

namespace {

/// What live code still passes on, although nothing needs it, becomes `undef`.
Changed sweep(Function& function, const facts::Solver& solver, PassContext& context) {
  auto changed = Changed::No;
  const auto dropUses = [&](Value& value) {
    if (value.isUnused() || facts::isNeeded(solver, value))
      return;
    value.replaceAllUsesWith(function.context().undefined(value.type()));
    changed = Changed::Yes;
  };
  for (Argument* argument : function.arguments())
    dropUses(*argument);
  for (Instruction* instruction : function.instructions()) {
    dropUses(*instruction);
    if (facts::mustRun(solver, *instruction))
      continue;
    if (instruction->hasSideEffects())
      context.count(instruction->op() == Op::Call ? "needless calls removed"
                                                  : "unread stores removed");
    instruction->erase();
    changed = Changed::Yes;
  }
  return changed;
}

Changed removeUnusedParameters(Function& function, PassContext& context) {
  auto changed = Changed::No;
  for (Argument* argument : function.arguments()) {
    if (!argument->isUnused())
      continue;
    removeParameter(*argument);
    context.count("dead arguments removed");
    changed = Changed::Yes;
  }
  return changed;
}

Changed removeUnusedResult(Function& function, PassContext& context) {
  const std::vector<Instruction*> calls = callsOf(function);
  if (function.valueType().result().isVoid() || !std::ranges::all_of(calls, &Value::isUnused))
    return Changed::No;
  const Type nothing = function.context().types.voidType();
  for (const Block* block : function.blocks())
    if (block->last()->op() == Op::Return)
      block->last()->dropOperands();
  for (Instruction* call : calls) {
    call->setType(nothing);
    call->setBounds(std::nullopt);
  }
  function.setResultType(nothing);
  retypeCalls(function);
  context.count("dead results removed");
  return Changed::Yes;
}

} // namespace

Changed removeUnneededCode(Module& module, PassContext& context) {
  ProgramFacts& facts = context.analyses.factsOf(module);
  facts::solveLiveness(facts.solver());
  auto changed = Changed::No;
  for (Function* function : module.definedFunctions())
    changed |= sweep(*function, facts.solver(), context);
  for (Function* function : module.definedFunctions()) {
    if (hasFreeSignature(*function)) {
      changed |= removeUnusedParameters(*function, context);
      changed |= removeUnusedResult(*function, context);
    }
  }
  return changed;
}

} // namespace brisk
