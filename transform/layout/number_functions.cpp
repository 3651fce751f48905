#include "analysis/attributes/calls/callees.h"
#include "analysis/program_facts.h"
#include "transform/layout/indices.h"
#include "transform/layout/passes.h"
#include "transform/utils/calls.h"

#include <algorithm>

namespace brisk {
namespace {

using namespace layout;

/// Each call through a pointer grows into one call for each function that it may reach.
constexpr std::size_t mostCalls = 64;

/// An indirect call, with the functions that it may reach.
struct Dispatch {
  const Access* access;
  std::vector<Function*> callees;
};

bool isPlain(const Pointer& pointer) { return pointer.offset.isZero(); }

/// Nothing unless the region's pointers are only passed about, tested for equality and called.
std::optional<std::vector<Dispatch>> dispatchesOf(const Region& region, const ProgramFacts& facts) {
  if (region.obstacle || !region.holdsFunctions() || region.objects.size() > 255 ||
      !std::ranges::all_of(region.transfers, isPlain, &Transfer::pointer) ||
      !std::ranges::all_of(region.comparisons, [](const Comparison& comparison) {
        return comparison.isEquality() && isPlain(comparison.a) && isPlain(comparison.b);
      }))
    return std::nullopt;
  std::vector<Dispatch> dispatches;
  std::size_t calls = 0;
  for (const Access& access : region.accesses) {
    if (access.instruction->op() != Op::Call || access.isLoan() || !isPlain(access.pointer))
      return std::nullopt;
    // The call fits these: the region would have an obstacle if it were unknown or did not.
    dispatches.push_back({&access, *facts.callees(*access.instruction)});
    calls += dispatches.back().callees.size();
  }
  return calls <= std::max(mostCalls, region.objects.size()) ? std::optional(dispatches)
                                                             : std::nullopt;
}

/// Functions are numbered from 1 in the order that they are first named, so that a table of them
/// often comes to hold its own index.
Sum numberOf(const Pointer& pointer) {
  if (pointer.holder)
    return {0, {{pointer.base, 1, 0, 255}}};
  return {pointer.object ? *pointer.object + 1 : 0};
}

void emitSwitch(const Dispatch& dispatch, const Region& region, Value* number) {
  Instruction& call = *dispatch.access->instruction;
  const CallSplitter splitter(call, dispatch.callees);
  Builder builder(splitter.chooser(), call.location);
  Block* never = builder.function().addBlock();
  Builder(*never, call.location).unreachable();
  Instruction* choice = builder.switchOn(number, never);
  for (const Function* callee : dispatch.callees) {
    const auto position = std::ranges::find(region.objects, callee) - region.objects.begin();
    choice->addPair(builder.integer(8, position + 1), splitter.blockFor(callee));
  }
}

} // namespace

Changed numberFunctions(Module& module, PassContext& context) {
  if (std::ranges::none_of(module.definedFunctions(),
                           [](const Function* each) { return facts::isAddressTaken(*each); }))
    return Changed::No;
  const ProgramFacts& facts = context.analyses.factsOf(module);
  const std::vector<Region> regions = findRegions(module, context.analyses);
  std::vector<std::pair<const Region*, std::vector<Dispatch>>> chosen;
  for (const Region& region : regions)
    if (auto dispatches = dispatchesOf(region, facts))
      chosen.emplace_back(&region, std::move(*dispatches));
  if (chosen.empty())
    return Changed::No;

  IndexWriter indices(module);
  const auto respellOperand = [](Instruction& user, unsigned operand, const Pointer& pointer) {
    Builder builder(user);
    user.setOperand(operand, numberOf(pointer).emit(builder, 8));
  };
  for (const auto& [region, dispatches] : chosen) {
    indices.respell(*region, {[](unsigned) { return 8; },
                              [](unsigned, const Pointer& pointer) { return numberOf(pointer); }});
    for (const auto& [instruction, a, b] : region->comparisons) {
      respellOperand(*instruction, 0, a);
      respellOperand(*instruction, 1, b);
    }
    for (const Access& access : region->accesses)
      respellOperand(*access.instruction, 0, access.pointer);
  }
  indices.finish();
  for (const auto& [region, dispatches] : chosen)
    for (const Dispatch& dispatch : dispatches) {
      Instruction& call = *dispatch.access->instruction;
      context.diagnostics.remark(call.location, "this call becomes a switch over {} functions",
                                 dispatch.callees.size());
      context.count("indirect calls made switches");
      emitSwitch(dispatch, *region, call.callee());
    }
  eraseDeadAddresses(module);
  return Changed::Yes;
}

} // namespace brisk
