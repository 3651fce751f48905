#include "analysis/attributes/calls/receivers.h"

#include "analysis/attributes/pointers/contents.h"
#include "analysis/attributes/pointers/sharing.h"

#include <boost/range/algorithm_ext/erase.hpp>

#include <algorithm>
#include <ranges>

namespace brisk::facts {

namespace {

constexpr std::size_t mostLoadsToCallee = 3;
constexpr unsigned farthestRepeatedLoad = 16;

bool isRepeatedBy(const Instruction& load, const Instruction& later) {
  const Instruction* each = load.next();
  for (unsigned step = 0; each != nullptr && step < farthestRepeatedLoad; ++step) {
    if (each == &later)
      return true;
    if (each->op() != Op::Load && each->hasSideEffects())
      break;
    each = each->next();
  }
  return false;
}

/// Two loads of one place agree if it is private, and that may depend on this very answer.
bool areEqual(Solver& solver, const Value* a, const Value* b) {
  const Instruction* first = match(a, Op::Load);
  const Instruction* second = match(b, Op::Load);
  if (a == b || first == nullptr || second == nullptr)
    return a == b;
  if (first->pointer() != second->pointer() ||
      !(isRepeatedBy(*first, *second) || isRepeatedBy(*second, *first)))
    return false;
  const Pointees place = askPointees(solver, first->pointer(), Purpose::Dereference);
  return !place.mayBeOutside && std::ranges::none_of(place.targets, [&](const Pointee& target) {
    return solver.ask<Sharing>(Position::object(*target.object->value)).isShared();
  });
}

/// The loads that lead from `object` to the call's target, last first. Empty if none do.
std::vector<const Instruction*> loadsToCallee(Solver& solver, const Instruction& call,
                                              const Value* object) {
  std::vector<const Instruction*> loads;
  const Instruction* load = match(call.callee(), Op::Load);
  while (load != nullptr && loads.size() < mostLoadsToCallee) {
    loads.push_back(load);
    const Value* base = baseOf(load->pointer());
    if (areEqual(solver, base, object))
      return loads;
    load = match(base, Op::Load);
  }
  return {};
}

} // namespace

Pointees askPointeesEntering(Solver& solver, const Instruction& call, const Function& callee,
                             const Value* argument) {
  const Value* object = baseOf(argument);
  const std::vector<const Instruction*> loads = loadsToCallee(solver, call, object);
  if (loads.empty() || object->isConstant())
    return askPointees(solver, argument);

  Pointees receivers = askPointees(solver, object);
  boost::remove_erase_if(receivers.targets, [&](const Pointee& receiver) {
    Pointees reached{{receiver}};
    for (const Instruction* load : std::views::reverse(loads))
      reached = loadPointer(solver, followOffsets(reached, load->pointer(), Purpose::Dereference));
    return !reached.mayBeOutside && std::ranges::none_of(reached.targets, [&](const Pointee& each) {
      return each.object->value == &callee;
    });
  });
  return followOffsets(std::move(receivers), argument, Purpose::Value);
}

} // namespace brisk::facts
