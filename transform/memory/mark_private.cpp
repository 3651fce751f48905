#include "analysis/program_facts.h"
#include "transform/memory/passes.h"

namespace brisk {

Changed markPrivateAccesses(Module& module, PassContext& context) {
  const ProgramFacts& facts = context.analyses.factsOf(module);
  for (const auto& [event, times] : facts.statistics())
    context.count(event, times);

  auto changed = Changed::No;
  for (const Function* function : module.definedFunctions()) {
    for (Instruction* access : function->instructions()) {
      if (access->op() == Op::Call || access->has(Flag::Private) ||
          facts::accessesOf(*access).empty() || !facts.isPrivate(*access))
        continue;
      access->set(Flag::Private);
      context.count("accesses proved private");
      changed = Changed::Yes;
    }
  }
  return changed;
}

} // namespace brisk
