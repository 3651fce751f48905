#include "analysis/program_facts.h"

#include "analysis/attributes/calls/callees.h"
#include "analysis/attributes/calls/contexts.h"
#include "analysis/attributes/calls/effects.h"
#include "analysis/attributes/pointers/contents.h"
#include "analysis/attributes/pointers/flow.h"
#include "analysis/attributes/pointers/no_alias.h"
#include "analysis/attributes/pointers/sharing.h"
#include "analysis/attributes/program.h"

namespace brisk {

using namespace facts;

namespace {

constexpr unsigned usualStepLimit = 10000;

bool mayRunInInterrupt(const Function* function) {
  return isAddressTaken(*function) ||
         (function->linkage == Linkage::Exported && !isMain(*function));
}

/// Callees come first, so that each function outside a cycle is updated once.
void seedEffects(Solver& solver) {
  for (const Function* function : solver.program().calls->bottomUp()) {
    seedNoAlias(solver, *function);
    solver.seed<MemoryEffects>(Position::function(*function));
    for (const Instruction* call : solver.program().callsIn[function])
      solver.seed<MemoryEffects>(Position::site(*call));
  }
}

std::vector<std::vector<ObjectAccess>> accessesByObject(const Solver& solver) {
  std::vector<std::vector<ObjectAccess>> byObject(solver.program().objects.all().size());
  for (const Function* function : solver.program().module->definedFunctions()) {
    for (const Instruction* instruction : function->instructions()) {
      for (const Access& access : accessesOf(*instruction)) {
        const Pointees starts = settledStarts(solver, access);
        const bool isOnlyObject = starts.targets.size() == 1 && !starts.mayBeOutside;
        for (const auto& [object, offsets] : starts.targets)
          byObject[object->number].push_back({access, {offsets, access.size}, isOnlyObject});
      }
    }
  }
  return byObject;
}

} // namespace

struct ProgramFacts::Solution {
  Solution(const Module& module, unsigned stepLimit) : program(module), solver(program, stepLimit) {
    program.mayHaveInterrupts = std::ranges::any_of(module.definedFunctions(), mayRunInInterrupt);
    seedPointerFlow(solver);
    solver.solve();
    program.calls.emplace(solver);
    seedEffects(solver);
    solver.solve();
  }

  Program program;
  Solver solver;
  std::vector<std::vector<ObjectAccess>> accesses; ///< By object, once asked for.
};

ProgramFacts::ProgramFacts(const Module& module, std::optional<unsigned> stepLimit)
    : solution_(std::make_unique<Solution>(module, stepLimit.value_or(usualStepLimit))) {}
ProgramFacts::~ProgramFacts() = default;

const Module& ProgramFacts::module() const { return *solution_->program.module; }

std::optional<std::vector<Function*>> ProgramFacts::callees(const Instruction& call) const {
  if (auto* named = call.callee()->as<Function>())
    return std::vector{named};
  Callees found = calleesAmong(pointees(call.callee(), Purpose::Dereference));
  // A call through a pointer that is never set may still be meant for address 0.
  if (found.isOpen || found.functions.empty())
    return std::nullopt;
  return std::move(found.functions);
}

std::vector<Function*> ProgramFacts::entered(const Instruction& call) const {
  return solution_->program.calls->enteredBy(call);
}

bool ProgramFacts::hasForeignCallers(const Function& function) const {
  return hasForeignEntry(solution_->solver, function);
}

bool ProgramFacts::isRecursive(const Function& function) const {
  return !function.has(Trait::Runtime) && solution_->program.calls->isRecursive(function);
}

Contexts ProgramFacts::contexts(const Function& function) const {
  const auto& threads = solution_->solver.settled<RunsIn>(Position::function(function));
  return {threads.has(Thread::Main), threads.has(Thread::Interrupt)};
}

const std::vector<Function*>& ProgramFacts::bottomUp() const {
  return solution_->program.calls->bottomUp();
}

bool ProgramFacts::hasJumpTargets() const { return solution_->program.calls->hasJumpTargets(); }

bool ProgramFacts::isShared(const Value* object) const { return whyShared(object).has_value(); }

std::optional<SharingReason> ProgramFacts::whyShared(const Value* object) const {
  const SharingCause& cause = solution_->solver.settled<Sharing>(Position::object(*object));
  if (!cause.isShared())
    return std::nullopt;
  return SharingReason{cause.reason, cause.where};
}

const Objects& ProgramFacts::objects() const { return solution_->program.objects; }

Pointees ProgramFacts::pointees(const Value* pointer, Purpose purpose) const {
  return settledPointees(solution_->solver, pointer, purpose);
}

const std::vector<ObjectAccess>& ProgramFacts::accessesTo(const Value* object) const {
  if (solution_->accesses.empty())
    solution_->accesses = accessesByObject(solution_->solver);
  return solution_->accesses[objects().find(object)->number];
}

bool ProgramFacts::isPrivate(const Instruction& access) const {
  return std::ranges::all_of(accessesOf(access), [&](const Access& part) {
    return isPrivateAccess(solution_->solver, part);
  });
}

bool ProgramFacts::mayHoldPointer(const Pointees& starts, int size) const {
  return starts.isUnknown || std::ranges::any_of(starts.targets, [&](const Pointee& target) {
           const Position position = Position::object(*target.object->value);
           const auto* held = solution_->solver.find<HeldPointers>(position);
           return held != nullptr &&
                  std::ranges::any_of(held->assumed().cells, [&](const auto& cell) {
                    return overlap({target.offsets, size}, cell.first, target.object->period)
                        .has_value();
                  });
         });
}

bool ProgramFacts::mayShareObject(const Value* a, const Value* b) const {
  return mayOverlap(pointees(a, Purpose::Dereference), anySize, pointees(b, Purpose::Dereference),
                    anySize);
}

bool ProgramFacts::areKeptApart(const Value* a, const Value* b) const {
  return facts::areKeptApart(solution_->solver, a, b);
}

bool ProgramFacts::mayOverlap(const Pointees& a, int sizeOfA, const Pointees& b,
                              int sizeOfB) const {
  const auto isOutside = [](const Pointees& place) {
    return place.mayBeOutside || place.targets.empty();
  };
  const auto meetsOutside = [&](const Pointees& place) {
    return isOutside(place) || std::ranges::any_of(place.targets, [&](const Pointee& target) {
             return isShared(target.object->value);
           });
  };
  if (a.isUnknown || b.isUnknown || (isOutside(a) && meetsOutside(b)) ||
      (isOutside(b) && meetsOutside(a)))
    return true;
  auto other = b.targets.begin();
  for (const auto& [object, offsets] : a.targets) {
    while (other != b.targets.end() && other->object->number < object->number)
      ++other;
    if (other != b.targets.end() && other->object == object &&
        overlap({offsets, sizeOfA}, {other->offsets, sizeOfB}, object->period))
      return true;
  }
  return false;
}

bool ProgramFacts::mayRead(const Instruction& call, const Value* pointer) const {
  return mayRead(call, pointees(pointer, Purpose::Dereference));
}

bool ProgramFacts::mayWrite(const Instruction& call, const Value* pointer) const {
  return mayWrite(call, pointees(pointer, Purpose::Dereference));
}

bool ProgramFacts::mayRead(const Instruction& call, const Pointees& pointees) const {
  return touches(effects(call).reads, pointees);
}

bool ProgramFacts::mayWrite(const Instruction& call, const Pointees& pointees) const {
  return touches(effects(call).writes, pointees);
}

bool ProgramFacts::touches(const Region& region, const Pointees& pointees) const {
  return facts::touches(solution_->solver, region, pointees);
}

bool ProgramFacts::touchesShared(const Instruction& call) const {
  return effects(call).reads.hasShared || effects(call).writes.hasShared;
}

const Effects& ProgramFacts::effects(const Value& callOrFunction) const {
  if (const auto* function = callOrFunction.as<Function>())
    return solution_->solver.settled<MemoryEffects>(Position::function(*function));
  const Instruction& call = *callOrFunction.as<Instruction>();
  static const Effects none;
  if (const auto* callee = call.callee()->as<Function>(); callee && callee->has(Trait::Runtime))
    return none;
  return solution_->solver.settled<MemoryEffects>(Position::site(call));
}

Solver& ProgramFacts::solver() {
  if (!solution_->program.fields)
    solution_->program.fields.emplace(solution_->solver);
  return solution_->solver;
}

std::map<std::string, long> ProgramFacts::statistics() const {
  return solution_->solver.statistics();
}

} // namespace brisk
