/// cc65 makes locals slow, so its programmers keep loop counters and temporaries in globals.
#include "analysis/attributes/calls/callees.h"
#include "analysis/attributes/program.h"
#include "analysis/attributes/values/exposure.h"
#include "analysis/constant_memory.h"
#include "analysis/program_facts.h"
#include "transform/interprocedural/passes.h"
#include "transform/interprocedural/signature.h"
#include "transform/utils/data.h"

namespace brisk {

namespace {

using facts::BitSet;
using facts::Field;

/// One function's accesses to one scalar field.
struct Scratch {
  std::vector<Instruction*> accesses;
  Value* initialValue = nullptr; ///< If the function can read it.
};

/// Decides which fields one function may keep to itself, and which of its other stores are dead.
class ScratchSurvey {
public:
  ScratchSurvey(Function& function, ProgramFacts& facts)
      : facts_(&facts), fields_(&*facts.solver().program().fields) {
    for (Instruction* instruction : function.instructions())
      if (const Field* field = fields_->scalarNamedBy(*instruction))
        scratch[field->number].accesses.push_back(instruction);
    if (scratch.empty())
      return;
    const BitSet& atExit = facts::liveAtExit(facts.solver(), function);
    const BitSet atEntry = facts::visitLiveness(
        facts.solver(), function, atExit,
        [&](const Instruction& instruction, const BitSet& after) { examine(instruction, after); });
    const bool runsOnce = facts::isMain(function) && !function.isReferenced();
    for (auto& [number, use] : scratch)
      if (runsOnce && atEntry.has(number))
        use.initialValue = initialValueOf(number, use);
    std::erase_if(scratch, [&](const auto& entry) {
      const auto& [number, use] = entry;
      return atExit.has(number) || (atEntry.has(number) && use.initialValue == nullptr);
    });
  }

  std::map<unsigned, Scratch> scratch; ///< By field number.
  std::vector<Instruction*> deadStores;

private:
  void examine(const Instruction& instruction, const BitSet& after) {
    if (const Field* named = fields_->scalarNamedBy(instruction)) {
      if (instruction.op() == Op::Store && !after.has(named->number))
        deadStores.push_back(facts::accessesOf(instruction).front().instruction);
      return;
    }
    for (const facts::Access& access : facts::accessesOf(instruction))
      for (const facts::FieldUses::Use& use : fields_->writtenBy(access).uses)
        scratch.erase(use.field->number);
    if (instruction.op() != Op::Call)
      return;
    const BitSet exposed = facts::exposedBy(facts_->solver(), instruction);
    std::erase_if(scratch, [&](const auto& entry) {
      const Value* variable = fields_->numbered(entry.first).object->value;
      return exposed.has(entry.first) ||
             (after.has(entry.first) && facts_->mayWrite(instruction, variable));
    });
  }

  [[nodiscard]] Value* initialValueOf(unsigned number, const Scratch& use) const {
    const Field& field = fields_->numbered(number);
    return readConstant(*field.object->value->as<Variable>(), field.footprint.starts.low,
                        use.accesses.front()->accessType());
  }

  ProgramFacts* facts_;
  const facts::Fields* fields_;
};

void localise(const Scratch& scratch, PassContext& context) {
  const Instruction& first = *scratch.accesses.front();
  const Global& variable = *asGlobalOffset(first.pointer())->global;
  context.diagnostics.remark(first.location, "'{}' becomes a local of '{}'", variable.name(),
                             first.function().name());
  context.count("scratch variables made local");
  Builder builder = atEntry(first.function());
  Instruction* local = builder.local(first.accessType());
  local->setName(variable.name());
  if (scratch.initialValue != nullptr)
    storePrivate(builder, local, scratch.initialValue);
  for (Instruction* access : scratch.accesses)
    access->setOperand(0, local);
}

} // namespace

Changed localiseScratchVariables(Module& module, PassContext& context) {
  ProgramFacts& facts = context.analyses.factsOf(module);
  if (facts.hasJumpTargets())
    return Changed::No;
  facts::solveLiveAtExit(facts.solver());
  std::vector<ScratchSurvey> surveys;
  for (Function* function : module.definedFunctions())
    if (!function->has(Trait::Assembly))
      surveys.emplace_back(*function, facts);

  auto changed = Changed::No;
  for (const ScratchSurvey& survey : surveys) {
    for (const auto& entry : survey.scratch)
      localise(entry.second, context);
    std::ranges::for_each(survey.deadStores, &Instruction::erase);
    if (!survey.scratch.empty() || !survey.deadStores.empty())
      changed = Changed::Yes;
  }
  return changed;
}

} // namespace brisk
