#include "analysis/attributes/pointers/points_to.h"

#include "analysis/attributes/calls/callees.h"
#include "analysis/attributes/calls/library.h"
#include "analysis/attributes/pointers/contents.h"
#include "analysis/attributes/program.h"

#include <boost/range/algorithm_ext/erase.hpp>

#include <algorithm>

namespace brisk::facts {

namespace {

Pointees returnedByLibrary(Solver& solver, const Instruction& call,
                           const LibraryFunction& library) {
  const auto argument = [&](unsigned index) {
    return askPointees(solver, call.arguments()[index]);
  };
  switch (library.result) {
  case Returns::First: return argument(0);
  case Returns::Second: return argument(1);
  case Returns::InsideFirst: return argument(0).steppedBy(1);
  case Returns::ElementOfSecond: return elementsOf(solver, call, call.arguments()[1]);
  case Returns::NewBlock: {
    // What realloc moves stays the object that it was, so its contents need not be copied.
    Pointees blocks = Pointees::into(*solver.program().objects.find(&call));
    if (const Value* old = library.argument(call, Role::Frees))
      blocks.join(askPointees(solver, old));
    return blocks;
  }
  case Returns::Other: break;
  }
  return Pointees::outside();
}

Pointees returnedBy(Solver& solver, const Instruction& call) {
  if (const LibraryFunction* library = libraryCallee(call)) {
    Pointees returned = returnedByLibrary(solver, call, *library);
    returned.mayBeNull = true;
    return returned;
  }
  const Callees callees = calleesAmong(askPointees(solver, call.callee()));
  Pointees returned = callees.isOpen ? Pointees::outside() : Pointees{};
  for (const Function* callee : callees.functions)
    returned.join(entersAsDeclared(call, *callee) ? solver.ask<PointsTo>(Position::result(*callee))
                                                  : Pointees::outside());
  return returned;
}

/// A pointer that may be outside already stands for every shared object. Listing them as well
/// would spread hundreds through a program that uses much foreign code.
Pointees withoutNeedlessTargets(Pointees pointees) {
  constexpr std::size_t mostKept = 4;
  if (pointees.mayBeOutside && pointees.targets.size() > mostKept)
    boost::remove_erase_if(pointees.targets,
                           [](const Pointee& each) { return each.object->isSeenShared; });
  return pointees;
}

/// `p = p->next` goes to the end of a list of objects at once. Learning one link in each update
/// would reread all the earlier ones each time.
Pointees loadedBy(Solver& solver, const Instruction& load) {
  Pointees all = loadPointer(solver, askStarts(solver, accessesOf(load).front()));
  const Instruction* cursor = match(baseOf(load.pointer()), Op::Phi);
  if (cursor == nullptr || !std::ranges::contains(cursor->operands(), &load))
    return all;
  for (Pointees latest = all; !latest.targets.empty();) {
    const Pointees next = loadPointer(solver, followOffsets(withoutNeedlessTargets(latest),
                                                            load.pointer(), Purpose::Dereference));
    latest = next;
    boost::remove_erase_if(latest.targets, [&](const Pointee& each) {
      return std::ranges::contains(all.targets, each.object, &Pointee::object);
    });
    all.join(next);
  }
  return all;
}

} // namespace

void PointsTo::update(Solver& solver) {
  const auto* instruction = position().anchor->as<Instruction>();
  if (instruction == nullptr)
    return;
  switch (instruction->op()) {
  case Op::Phi:
  case Op::Select:
    for (const Value* input : instruction->operands())
      if (input->type().isPointer())
        weaken(solver, askPointees(solver, input));
    break;
  case Op::Load: weaken(solver, loadedBy(solver, *instruction)); break;
  case Op::Call: weaken(solver, returnedBy(solver, *instruction)); break;
  default: weaken(solver, Pointees::outside());
  }
}

std::string PointsTo::describe(const Program& /*program*/) const {
  return facts::describe(assumed());
}

Pointees askPointees(Solver& solver, const Value* pointer, Purpose purpose) {
  const Value* base = baseOf(pointer);
  std::optional<Pointees> evident = evidentPointees(solver.program().objects, base);
  return followOffsets(evident
                           ? std::move(*evident)
                           : withoutNeedlessTargets(solver.ask<PointsTo>(Position::value(*base))),
                       pointer, purpose);
}

Pointees settledPointees(const Solver& solver, const Value* pointer, Purpose purpose) {
  const Value* base = baseOf(pointer);
  if (std::optional<Pointees> evident = evidentPointees(solver.program().objects, base))
    return followOffsets(std::move(*evident), pointer, purpose);
  if (const auto* known = solver.find<PointsTo>(Position::value(*base)))
    return followOffsets(known->assumed(), pointer, purpose);
  const Value* root = rootOf(base);
  if (root == nullptr || root == base)
    return Pointees::worst();
  return settledPointees(solver, root, Purpose::Dereference).steppedBy(1);
}

Pointees askStarts(Solver& solver, const Access& access) {
  return askPointees(solver, access.pointer, Purpose::Dereference).steppedBy(access.stride);
}

Pointees settledStarts(const Solver& solver, const Access& access) {
  return settledPointees(solver, access.pointer, Purpose::Dereference).steppedBy(access.stride);
}

} // namespace brisk::facts
