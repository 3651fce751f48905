/// A recursive function saves its parameters at each call. One that never changes is better kept
/// in a variable.
#include "analysis/program_facts.h"
#include "transform/interprocedural/passes.h"
#include "transform/interprocedural/signature.h"
#include "transform/utils/data.h"
#include "transform/utils/ssa_updater.h"

#include <algorithm>

namespace brisk {

namespace {

bool isHandedOnUnchanged(const Argument& argument) {
  const Function& function = argument.function();
  return std::ranges::all_of(callsOf(function), [&](const Instruction* call) {
    return &call->function() != &function || call->arguments()[argument.index()] == &argument;
  });
}

/// Whether each activation of the function that starts during another is started by it.
bool recursesOnlyDirectly(const Function& function, const ProgramFacts& facts) {
  return facts.isRecursive(function) &&
         std::ranges::all_of(callsOf(function), [&](Instruction* call) {
           return &call->function() == &function || !facts.isRecursive(call->function());
         });
}

void moveToVariable(Argument& argument) {
  Function& function = argument.function();
  Variable* variable = addStorage(function.module(), function.name() + '.' + argument.name(),
                                  argument.type(), function.location);
  for (Instruction* call : callsOf(function)) {
    const unsigned operand = 1 + argument.index();
    if (&call->function() != &function) {
      Builder builder(*call);
      storePrivate(builder, variable, call->operand(operand));
    }
    call->setOperand(operand, function.context().undefined(argument.type()));
  }
  while (!argument.isUnused()) {
    const Use use = argument.uses().back();
    Builder builder(siteOfUse(use));
    Instruction* load = loadPrivate(builder, argument.type(), variable);
    load->setBounds(argument.bounds());
    use.user->setOperand(use.index, load);
  }
  removeParameter(argument);
}

} // namespace

Changed hoistFixedArguments(Module& module, PassContext& context) {
  const ProgramFacts& facts = context.analyses.factsOf(module);
  auto changed = Changed::No;
  for (const Function* function : module.definedFunctions()) {
    if (!hasFreeSignature(*function) || facts.contexts(*function).interrupt ||
        !recursesOnlyDirectly(*function, facts))
      continue;
    for (Argument* argument : function->arguments()) {
      if (!isHandedOnUnchanged(*argument))
        continue;
      moveToVariable(*argument);
      context.count("fixed arguments of recursive functions made variables");
      changed = Changed::Yes;
    }
  }
  return changed;
}

} // namespace brisk
