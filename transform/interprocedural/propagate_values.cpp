#include "analysis/attributes/calls/termination.h"
#include "analysis/attributes/values/execution.h"
#include "analysis/program_facts.h"
#include "ir/builder.h"
#include "transform/interprocedural/passes.h"
#include "transform/utils/edit.h"

#include <ranges>

namespace brisk {

namespace {

/// What the solver found about one argument, load or call.
struct Finding {
  Value* value;
  Range range;
  facts::Constants constants;
  bool isNonNull;
};

Finding findingFor(Value& value, ProgramFacts& facts) {
  Finding finding{&value, Range::full(value.type().bits()),
                  facts::settledConstants(facts.solver(), value), false};
  if (value.type().isInteger())
    finding.range = facts::settledRange(facts.solver(), value);
  if (value.type().isPointer()) {
    const facts::Pointees pointees = facts.pointees(&value);
    finding.isNonNull =
        !pointees.mayBeNull && !pointees.targets.empty() &&
        std::ranges::none_of(pointees.targets, [](const facts::Pointee& target) {
          const auto* global = target.object->value->as<Global>();
          return global != nullptr && (global->isZeroPage() || !global->isDefined());
        });
  }
  return finding;
}

Changed foldNullTests(Value& pointer) {
  auto changed = Changed::No;
  for (const Use use : std::ranges::to<std::vector>(pointer.uses())) {
    auto* test = use.user->as<Instruction>();
    if ((test->op() != Op::Eq && test->op() != Op::Ne) || test->isErased())
      continue;
    if (const auto* other = test->operand(1 - use.index)->as<Number>(); other && other->isZero()) {
      test->replaceWith(test->function().context().boolean(test->op() == Op::Ne));
      changed = Changed::Yes;
    }
  }
  return changed;
}

/// Drops the cases of a switch on the value that are not among its constants.
Changed pruneSwitches(const Finding& finding) {
  const std::vector<Value*>& possible = finding.constants.members;
  auto changed = Changed::No;
  for (const Use use : finding.value->uses())
    if (Instruction* choice = match(use.user, Op::Switch))
      changed |= dropCases(*choice, [&](const Number& value, const Block*) {
        return !std::ranges::contains(possible, &value);
      });
  return changed;
}

Changed apply(const Finding& finding, PassContext& context) {
  Value& value = *finding.value;
  const std::vector<Value*>& constants = finding.constants.members;
  if (constants.size() == 1) {
    value.replaceAllUsesWith(constants.front());
    context.count("values found constant");
    return Changed::Yes;
  }
  auto changed = finding.isNonNull ? foldNullTests(value) : Changed::No;
  if (!constants.empty() && value.type().isInteger())
    changed |= pruneSwitches(finding);

  const unsigned bits = finding.range.bits();
  const Range before = value.bounds() ? Range::from(bits, *value.bounds()) : Range::full(bits);
  if (const auto bounds = finding.range.meet(before).toBounds();
      bounds && bounds != value.bounds()) {
    value.setBounds(bounds);
    context.count("values bounded");
    changed = Changed::Yes;
  }
  return changed;
}

Changed endBlockAfter(Instruction& call) {
  if (call.isErased() || call.next()->op() == Op::Unreachable)
    return Changed::No;
  Block& block = *call.block();
  block.splitBefore(*call.next());
  block.last()->erase();
  Builder(block, call.location).unreachable();
  return Changed::Yes;
}

/// One without an initialiser stays where it takes no room in the program's image.
Changed markUnwrittenVariables(Module& module, const ProgramFacts& facts, PassContext& context) {
  auto changed = Changed::No;
  for (Variable* variable : module.variables()) {
    if (variable->isReadOnly() || facts.isShared(variable) || !variable->segment.empty() ||
        !variable->hasInitialiser() ||
        std::ranges::any_of(facts.accessesTo(variable), &ObjectAccess::writes))
      continue;
    variable->setReadOnly();
    context.count("variables found constant");
    changed = Changed::Yes;
  }
  return changed;
}

} // namespace

Changed propagateValues(Module& module, PassContext& context) {
  ProgramFacts& facts = context.analyses.factsOf(module);
  facts::solveValues(facts.solver());

  std::vector<Finding> findings;
  std::vector<Instruction*> lastCalls;
  const auto examine = [&](Value* value) {
    if (!value->isUnused())
      findings.push_back(findingFor(*value, facts));
  };
  for (const Function* function : module.definedFunctions()) {
    std::ranges::for_each(function->arguments(), examine);
    for (Instruction* instruction : function->instructions()) {
      if (instruction->op() == Op::Load || instruction->op() == Op::Call)
        examine(instruction);
      if (instruction->op() == Op::Call && facts::neverReturns(facts.solver(), *instruction))
        lastCalls.push_back(instruction);
    }
  }

  Changed changed = markUnwrittenVariables(module, facts, context);
  for (const Finding& finding : findings)
    changed |= apply(finding, context);
  for (Instruction* call : lastCalls) {
    if (endBlockAfter(*call) == Changed::Yes) {
      eraseUnreachableBlocks(call->function());
      changed = Changed::Yes;
    }
  }
  return changed;
}

} // namespace brisk
