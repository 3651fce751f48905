#include "analysis/attributes/calls/effects.h"

#include "analysis/attributes/calls/callees.h"
#include "analysis/attributes/calls/library.h"
#include "analysis/attributes/pointers/sharing.h"
#include "analysis/attributes/program.h"

#include <fmt/format.h>

namespace brisk::facts {

namespace {

Region regionOf(const Solver& solver, const Pointees& pointees, bool isWrite) {
  Region region{{}, {}, pointees.mayBeOutside, pointees.isUnknown};
  // With no object to touch, the pointer can only mean address 0, or a register behind the ROM.
  bool hasObject = false;
  for (const Pointee& target : pointees.targets) {
    hasObject |= !isWrite || !target.object->isConstant();
    if (target.object->isConstant())
      continue;
    if (isShared(solver, target.object) || target.object->value->is<Function>())
      region.hasShared = true;
    else
      region.objects.set(target.object->number);
  }
  region.hasShared |= !hasObject;
  return region;
}

/// Gathers the effects of instructions, as their function's callers see them or as it does itself.
class Collector {
public:
  Collector(Solver& solver, bool isForCallers) : solver_(&solver), isForCallers_(isForCallers) {}

  void add(const Instruction& instruction) {
    for (const Access& access : accessesOf(instruction)) {
      if (access.reads)
        addPointer(effects.reads, access.pointer);
      if (access.writes)
        addPointer(effects.writes, access.pointer);
    }
    effects.writes.hasShared |= instruction.has(Flag::Delay) || instruction.has(Flag::Volatile);
    if (instruction.op() == Op::Call)
      addCall(instruction);
  }

  Effects effects;

private:
  void addPointer(Region& region, const Value* pointer) {
    const Value* root = isForCallers_ ? rootOf(pointer) : nullptr;
    if (root != nullptr && match(root, Op::Alloca) != nullptr &&
        !isShared(*solver_, solver_->program().objects.find(root)))
      return;
    if (root != nullptr && root->is<Argument>())
      region.arguments.set(root->as<Argument>()->index());
    else
      region.join(regionOf(*solver_, settledPointees(*solver_, pointer, Purpose::Dereference),
                           &region == &effects.writes));
  }

  /// Restates a callee's region in the caller's terms. Without a call that passes the arguments,
  /// they may be anything that the callee is ever given.
  void addRegion(Region& region, Region seen, const Function& callee, const Instruction* call) {
    for (const unsigned index : std::exchange(seen.arguments, {}).members()) {
      if (call != nullptr)
        addPointer(region, call->arguments()[index]);
      else
        region.join(regionOf(*solver_, settledPointees(*solver_, callee.argument(index)),
                             &region == &effects.writes));
    }
    region.join(seen);
  }

  void addCallee(const Function& callee, const Instruction* call) {
    const Effects& seen =
        solver_->ask<MemoryEffects>(Position::function(callee), Dependence::Required);
    addRegion(effects.reads, seen.reads, callee, call);
    addRegion(effects.writes, seen.writes, callee, call);
  }

  void addCall(const Instruction& call) {
    const CallGraph& graph = *solver_->program().calls;
    const CallTargets targets = graph.targetsOf(call);
    const LibraryFunction* library = libraryCallee(call);
    for (const Function* callee : targets.entered)
      addCallee(*callee, library == nullptr && entersAsDeclared(call, *callee) ? &call : nullptr);
    if (targets.mayExit)
      for (const Function* handler : graph.exitHandlers())
        addCallee(*handler, nullptr);

    // A shared function that foreign code calls back writes only shared memory.
    const Behaviour behaviour = library != nullptr ? library->behaviour : Behaviour::Pure;
    if (targets.isForeign || behaviour != Behaviour::Pure)
      effects.reads.hasShared = effects.writes.hasShared = true;
    effects.reads.isEverything |= mayLeaveFunction(call);
    // The code after setjmp may follow any jump, and sees all memory as it was then.
    if (returnsTwice(call))
      effects.join(Effects::worst());
    if (graph.hasJumpTargets() && (targets.isForeign || behaviour == Behaviour::Jumps))
      effects.reads.isEverything = true;
  }

  Solver* solver_;
  bool isForCallers_;
};

std::string describeRegion(const Region& region, const Program& program) {
  if (region.isEverything)
    return "anything";
  std::vector<std::string> parts;
  for (const unsigned number : region.objects.members())
    parts.push_back(facts::describe(*program.objects.all()[number].value));
  for (const unsigned index : region.arguments.members())
    parts.push_back(fmt::format("argument {}", index));
  if (region.hasShared)
    parts.emplace_back("shared memory");
  return parts.empty() ? "nothing" : fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace

bool Region::join(const Region& other) {
  if (isEverything || other.isEverything)
    return assign(*this, Effects::worst().reads);
  bool changed = objects.join(other.objects);
  changed |= arguments.join(other.arguments);
  return assign(hasShared, hasShared || other.hasShared) || changed;
}

bool Effects::join(const Effects& other) {
  const bool changed = reads.join(other.reads);
  return writes.join(other.writes) || changed;
}

void MemoryEffects::update(Solver& solver) {
  const auto* function = position().anchor->as<Function>();
  Collector collector(solver, function != nullptr);
  if (function == nullptr)
    collector.add(position().as<Instruction>());
  else
    for (const Instruction* instruction : function->instructions())
      collector.add(*instruction);
  weaken(solver, collector.effects);
}

std::string MemoryEffects::describe(const Program& program) const {
  if (position().kind != Position::Kind::Function)
    return {};
  return fmt::format("reads {}; writes {}", describeRegion(assumed().reads, program),
                     describeRegion(assumed().writes, program));
}

bool isPrivateAccess(const Solver& solver, const Access& access) {
  return !access.instruction->has(Flag::Volatile) &&
         !regionOf(solver, settledStarts(solver, access), access.writes).hasShared;
}

bool touches(const Solver& solver, const Region& region, const Pointees& pointees) {
  if (region.isEmpty() || region.isEverything || pointees.isUnknown)
    return !region.isEmpty();
  if (region.hasShared && (pointees.mayBeOutside || pointees.targets.empty()))
    return true;
  return std::ranges::any_of(pointees.targets, [&](const Pointee& target) {
    return region.objects.has(target.object->number) ||
           (region.hasShared && !target.object->isConstant() && isShared(solver, target.object));
  });
}

} // namespace brisk::facts
