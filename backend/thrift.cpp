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

bool enters(const Frame& caller, const Frame* callee) {
  return std::ranges::any_of(caller.calls, [&](const CallSite& call) {
    return std::ranges::contains(call.entered, callee);
  });
}

} // namespace

Thrift Economy::of(const Function& function) const {
  Thrift thrift = stackedSteps[steps_[&function]];
  thrift.pointers = std::max(thrift.pointers, pointers_[&function]);
  return thrift;
}

bool Economy::tighten(const Program& program, std::span<const Frame* const> starved) {
  std::set<const Function*> done;
  bool hasChanged = false;
  for (const Frame* frame : starved)
    hasChanged |= frame->region == Region::Stacked ? tightenStacked(program, *frame, done)
                                                   : tightenPointers(program, *frame);
  return hasChanged;
}

/// Asks more of the function whose pointers did not fit or, if it has no more, of all.
bool Economy::tightenPointers(const Program& program, const Frame& starved) {
  const auto raise = [&](PointerThrift level, bool onlyStarved) {
    bool hasChanged = false;
    for (const Function* function : program.plan.calleesFirst())
      if (pointers_[function] < level &&
          (!onlyStarved || program.functions[function].frame == &starved)) {
        pointers_[function] = level;
        hasChanged = true;
      }
    return hasChanged;
  };
  return raise(PointerThrift::BetweenCalls, false) || raise(PointerThrift::EachAccess, true) ||
         raise(PointerThrift::ApartFromArguments, true) ||
         raise(PointerThrift::EachAccess, false) || raise(PointerThrift::ApartFromArguments, false);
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
  std::vector above{&starved};
  for (const Function* function : program.plan.calleesFirst())
    if (const Frame* frame = program.functions[function].frame;
        std::ranges::any_of(above, [&](const Frame* each) { return enters(*frame, each); }))
      above.push_back(frame);

  constexpr unsigned last = stackedSteps.size() - 1;
  return step(1, [&](const Frame& frame) { return std::ranges::contains(above, &frame); }) ||
         step(last, [&](const Frame& frame) { return &frame == &starved; }) ||
         step(last,
              [&](const Frame& frame) {
                return enters(frame, &starved) || enters(starved, &frame);
              }) ||
         step(last, [](const Frame&) { return true; });
}

} // namespace brisk::codegen
