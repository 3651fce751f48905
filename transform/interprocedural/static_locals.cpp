/// A function that is never active twice has its locals at fixed addresses anyway. Saying so in the
/// IR lets the address reach callees as a constant.
#include "analysis/attributes/calls/callees.h"
#include "analysis/program_facts.h"
#include "transform/interprocedural/passes.h"
#include "transform/utils/data.h"

namespace brisk {

namespace {

/// Those that some parameter always points to, at one place.
std::vector<Instruction*> soleTargetsOfParameters(const Module& module, const ProgramFacts& facts) {
  std::vector<Instruction*> locals;
  for (const Function* function : module.definedFunctions()) {
    for (const Argument* parameter : function->arguments()) {
      const facts::Pointees pointees = facts.pointees(parameter);
      if (pointees.targets.size() != 1 || pointees.mayBeNull ||
          !pointees.targets[0].offsets.isSingle())
        continue;
      if (Instruction* local = match(pointees.targets[0].object->value, Op::Alloca))
        locals.push_back(local);
    }
  }
  return locals;
}

} // namespace

Changed makeLocalsStatic(Module& module, PassContext& context) {
  const ProgramFacts& facts = context.analyses.factsOf(module);
  auto changed = Changed::No;
  for (Instruction* local : soleTargetsOfParameters(module, facts)) {
    if (local->isErased() || local->has(Flag::OnStack))
      continue;
    const Function& owner = local->function();
    // It no longer shares its memory with other frames, as those of main never did.
    const long growth = facts::isMain(owner) ? 0 : static_cast<long>(local->elementType().size());
    if (facts.isRecursive(owner) || facts.contexts(owner).interrupt ||
        growth > context.growthBudget)
      continue;
    makeStatic(*local, owner.name() + '.' + local->name());
    context.growthBudget -= growth;
    context.count("locals made static");
    changed = Changed::Yes;
  }
  return changed;
}

} // namespace brisk
