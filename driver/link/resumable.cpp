#include "driver/link/resumable.h"

#include "analysis/attributes/calls/library.h"
#include "analysis/dominators.h"
#include "driver/link/resolution.h"
#include "ir/address.h"

#include <algorithm>
#include <ranges>

namespace brisk {
namespace {

/// What ISO C promises around `setjmp`.
void expectSecondReturn(const Instruction& call) {
  call.directCallee()->set(Trait::ReturnsTwice);
  call.function().set(Trait::ReturnsTwice);
}

void expectResumption(const Instruction& call) {
  expectSecondReturn(call);
  for (Instruction* instruction : call.function().instructions())
    if (instruction->op() == Op::Load || instruction->op() == Op::Store)
      instruction->set(Flag::Volatile);
}

/// Whether it calls what may be the project's assembly.
bool callsProjectsRoutine(const Instruction& call, const Toolchain& toolchain) {
  const Function* routine = call.directCallee();
  if (routine == nullptr || routine->isDefined() || !routine->assembly.empty() ||
      facts::libraryFunctionNamed(routine->name()) != nullptr)
    return false;
  const Sources& sources = routine->context().sources;
  return !routine->location.isKnown() ||
         !toolchain.holds("include", std::string(sources.name(routine->location.file)));
}

/// The variable that the first argument points into, or is a pointer from. Null if there is none.
const Value* stateOf(const Instruction& call) {
  if (call.arguments().empty() || !call.arguments()[0]->type().isPointer())
    return nullptr;
  const Value* state = call.arguments()[0];
  while (match(state, Op::Load) != nullptr || match(state, Op::Gep) != nullptr)
    state = state->as<Instruction>()->operand(0);
  const auto global = asGlobalOffset(state);
  return global ? global->global : state;
}

/// The blocks that control passes through from there without a choice.
std::vector<const Block*> straightRunFrom(const Block* block) {
  std::vector run{block};
  while (block->successors().size() == 1 && !std::ranges::contains(run, block->successors()[0]))
    block = run.emplace_back(block->successors()[0]);
  return run;
}

bool returnsAtOnce(const Block* start) {
  const std::vector<const Block*> run = straightRunFrom(start);
  for (const Block* block : run)
    for (const Instruction& instruction : *block)
      if (instruction.op() == Op::Call)
        return false;
  return run.back()->terminator()->op() == Op::Return;
}

/// Whether a test follows the call, and the function may then return without another.
bool isFollowedByWayOut(const Instruction& mark) {
  // A condition of several terms takes several branches.
  constexpr unsigned mostTests = 4;
  std::set<const Block*> blocks{mark.block()};
  for (unsigned tests = 0; tests < mostTests; ++tests)
    for (const Block* block : std::exchange(blocks, {})) {
      const auto ways = straightRunFrom(block).back()->successors();
      if (ways.size() > 1 && std::ranges::any_of(ways, returnsAtOnce))
        return true;
      blocks.insert_range(ways);
    }
  return false;
}

/// One routine is called as the function starts. Another later notes the place to go on from, in
/// the same state, and the function then decides whether to return.
bool looksLikeResumption(const Instruction& resume, const Instruction& mark,
                         const Dominators& dominators) {
  // With no pointer to tell it by, it must come before every other call.
  const auto isEarlierCall = [&](const Instruction* each) {
    return each->op() == Op::Call && each != &resume && !dominators.dominates(&resume, each);
  };
  return resume.type().isVoid() && resume.callee() != mark.callee() &&
         (stateOf(resume) != nullptr ||
          (std::ranges::equal(resume.elementType().parameters(), mark.elementType().parameters()) &&
           std::ranges::none_of(resume.function().instructions(), isEarlierCall))) &&
         dominators.dominates(&resume, &mark) && isFollowedByWayOut(mark);
}

/// It is given a buffer with room for little more than two stack pointers and a return address,
/// and what it returns is tested.
bool looksLikeSetjmp(const Instruction& call) {
  constexpr std::size_t smallest = 3, largest = 32;
  const Value* state = stateOf(call);
  const auto* variable = state != nullptr ? state->as<Variable>() : nullptr;
  const Instruction* local = state != nullptr ? match(state, Op::Alloca) : nullptr;
  if (call.arguments().size() != 1 || !call.type().isInteger() || call.isUnused() ||
      (variable == nullptr && local == nullptr))
    return false;
  const Type type = variable != nullptr ? variable->valueType() : local->elementType();
  return (type.isArray() || type.isStruct()) && type.size() >= smallest && type.size() <= largest &&
         (variable == nullptr || !variable->isReadOnly());
}

} // namespace

void protectCallersOf(Module& module, const std::set<std::string>& symbols) {
  for (const Function* routine : module.functions())
    if (!routine->isDefined() && symbols.contains(symbolOf(*routine)))
      for (const Use& use : routine->uses())
        if (const auto* call = use.user->as<Instruction>();
            call != nullptr && call->directCallee() == routine)
          expectResumption(*call);
}

void protectLikelyResumables(Module& module, const Toolchain& toolchain, bool suspectsAll) {
  for (const Function* function : module.definedFunctions()) {
    const Dominators dominators(*function);
    const auto calls = function->instructions() | std::views::filter([&](const Instruction* each) {
                         return callsProjectsRoutine(*each, toolchain);
                       }) |
                       std::ranges::to<std::vector>();
    // The call that resumes is the first of those with its state.
    std::map<const Value*, const Instruction*> firsts;
    for (const Instruction* call : calls) {
      const Instruction* first = firsts.try_emplace(stateOf(*call), call).first->second;
      if (suspectsAll || looksLikeResumption(*first, *call, dominators)) {
        expectResumption(*first);
        expectResumption(*call);
      } else if (looksLikeSetjmp(*call)) {
        expectSecondReturn(*call);
      }
    }
  }
}

} // namespace brisk
