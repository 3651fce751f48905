#include "backend/thrift.h"

#include <algorithm>
#include <array>

namespace brisk::codegen {

namespace {

/// Each step costs another compilation of the module, so they are few.
constexpr auto stackedSteps = std::to_array<Thrift>({
    {},
    {PointerThrift::None, true},
    {PointerThrift::None, true, 15},
    {PointerThrift::BetweenCalls, true, 10},
    {PointerThrift::EachAccess, true, 4},
    {PointerThrift::ApartFromArguments, true, 0, true},
});

bool entersAny(const Frame& caller, const auto& isWanted) {
  return std::ranges::any_of(caller.calls, [&](const CallSite& call) {
    return std::ranges::any_of(call.entered, isWanted);
  });
}

bool enters(const Frame& caller, const Frame* callee) {
  return entersAny(caller, [&](const Frame* each) { return each == callee; });
}

} // namespace

Thrift Economy::of(const Function& function) const {
  Thrift thrift = stackedSteps[steps_[&function]];
  thrift.pointers = std::max(thrift.pointers, pointers_[&function]);
  return thrift;
}

bool Economy::tighten(const Program& program, std::span<const Frame* const> starved) {
  if (starved[0]->region != Region::Stacked)
    return tightenPointers(program, starved);
  std::set<const Function*> done;
  bool hasChanged = false;
  for (const Frame* frame : starved)
    if (frame->region == Region::Stacked)
      hasChanged |= tightenStacked(program, *frame, done);
  return hasChanged;
}

/// Asks more of the functions whose pointers did not fit or, if they have no more, of all.
bool Economy::tightenPointers(const Program& program, std::span<const Frame* const> starved) {
  const auto raise = [&](PointerThrift level, const auto& isAsked) {
    bool hasChanged = false;
    for (const Function* function : program.plan.calleesFirst())
      if (pointers_[function] < level && isAsked(program.functions[function].frame)) {
        pointers_[function] = level;
        hasChanged = true;
      }
    return hasChanged;
  };
  const auto isStarved = [&](const Frame* frame) { return std::ranges::contains(starved, frame); };
  const auto isFirst = [&](const Frame* frame) { return frame == starved[0]; };
  const auto isAny = [](const Frame*) { return true; };
  using enum PointerThrift;
  return raise(BetweenCalls, isStarved) || raise(BetweenCalls, isAny) ||
         raise(EachAccess, isFirst) || raise(ApartFromArguments, isFirst) ||
         raise(EachAccess, isAny) || raise(ApartFromArguments, isAny);
}

/// First no value waits in scratch while the starved frame is in use. Then its function holds fewer
/// values, and at last so do those whose arguments it meets. `done` have just taken a step.
bool Economy::tightenStacked(const Program& program, const Frame& starved,
                             std::set<const Function*>& done) {
  const auto step = [&](unsigned last, auto&& isAsked) {
    bool hasChanged = false;
    for (const Function* function : program.plan.calleesFirst()) {
      const Frame& frame = *program.functions[function].frame;
      if (frame.region != Region::Stacked || !isAsked(frame))
        continue;
      if (steps_[function] < last && done.insert(function).second)
        ++steps_[function];
      hasChanged |= done.contains(function);
    }
    return hasChanged;
  };
  std::vector<bool> isAbove(program.frames.size());
  isAbove[starved.index] = true;
  for (const Function* function : program.plan.calleesFirst())
    if (const Frame& frame = *program.functions[function].frame;
        entersAny(frame, [&](const Frame* callee) -> bool { return isAbove[callee->index]; }))
      isAbove[frame.index] = true;

  constexpr unsigned last = stackedSteps.size() - 1;
  return step(1, [&](const Frame& frame) -> bool { return isAbove[frame.index]; }) ||
         step(last, [&](const Frame& frame) { return &frame == &starved; }) ||
         step(last,
              [&](const Frame& frame) {
                return enters(frame, &starved) || enters(starved, &frame);
              }) ||
         step(last, [](const Frame&) { return true; });
}

} // namespace brisk::codegen
