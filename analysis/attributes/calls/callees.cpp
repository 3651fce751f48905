#include "analysis/attributes/calls/callees.h"

#include "analysis/attributes/calls/contexts.h"
#include "analysis/attributes/calls/library.h"
#include "analysis/attributes/calls/receivers.h"
#include "analysis/attributes/pointers/sharing.h"
#include "ir/signature.h"

namespace brisk::facts {

namespace {

void giveAway(Solver& solver, const Instruction& call, const Pointees& pointees) {
  share(solver, pointees, {"its address is passed to code that may keep it", call.location});
}

void giveAway(Solver& solver, const Instruction& call, std::span<Value* const> values) {
  for (const Value* value : values)
    if (value->type().isPointer())
      giveAway(solver, call, askPointees(solver, value));
}

void passContexts(Solver& solver, const Instruction& call, const Function& callee) {
  solver.tell<RunsIn>(Position::function(callee),
                      solver.ask<RunsIn>(Position::function(call.function())));
}

void enter(Solver& solver, const Instruction& call, const Function& callee) {
  if (callee.has(Trait::Runtime))
    return;
  passContexts(solver, call, callee);
  if (!entersAsDeclared(call, callee)) {
    solver.tell<ForeignEntry>(Position::function(callee), {Entry::Blind});
    giveAway(solver, call, call.arguments());
    return;
  }
  const std::vector<Argument*> parameters = callee.arguments();
  for (const Argument* parameter : parameters)
    if (parameter->type().isPointer())
      solver.tell<PointsTo>(
          Position::value(*parameter),
          askPointeesEntering(solver, call, callee, call.arguments()[parameter->index()]));
  // A variadic function finds its extra arguments in shared memory, beside its last named one.
  if (callee.valueType().isVariadic())
    giveAway(solver, call,
             call.arguments().subspan(parameters.empty() ? 0 : parameters.size() - 1));
}

/// What qsort or bsearch passes to its callback.
Pointees comparedBy(Solver& solver, const Instruction& call, const LibraryFunction& library) {
  if (const Value* array = library.argument(call, Role::Sorts))
    return elementsOf(solver, call, array);
  Pointees compared = elementsOf(solver, call, call.arguments()[1]);
  compared.join(askPointees(solver, call.arguments()[0]));
  return compared;
}

void callBack(Solver& solver, const Instruction& call, const Value* target,
              const Pointees& passed) {
  const Callees callees = calleesAmong(askPointees(solver, target));
  if (callees.isOpen)
    giveAway(solver, call, passed);
  for (const Function* callee : callees.functions) {
    passContexts(solver, call, *callee);
    solver.tell<ForeignEntry>(Position::function(*callee), {Entry::Library});
    if (!callee->isDefined() || callee->valueType().isVariadic())
      giveAway(solver, call, passed);
    for (const Argument* parameter : callee->arguments()) {
      if (parameter->type().isPointer())
        solver.tell<PointsTo>(Position::value(*parameter), passed);
      else
        giveAway(solver, call, passed);
    }
  }
}

void callLibrary(Solver& solver, const Instruction& call, const LibraryFunction& library) {
  for (unsigned index = 0; index < call.arguments().size(); ++index) {
    const Value* argument = call.arguments()[index];
    switch (library.roleOf(call, index)) {
    case Role::Size:
    case Role::Stride:
    case Role::Other: giveAway(solver, call, call.arguments().subspan(index, 1)); break;
    case Role::Callback: callBack(solver, call, argument, comparedBy(solver, call, library)); break;
    case Role::ExitHandler: callBack(solver, call, argument, Pointees::outside()); break;
    default: break;
    }
  }
  // Through a faulty declaration, a pointer that the library returns may arrive as an integer.
  if (library.result != Returns::Other && call.type().isInteger())
    giveAway(solver, call, call.arguments());
}

} // namespace

Callees calleesAmong(const Pointees& targets) {
  Callees callees{{}, targets.mayBeOutside};
  for (const Pointee& target : targets.targets) {
    if (auto* function = target.object->value->as<Function>())
      callees.functions.push_back(function);
    else
      callees.isOpen = true;
  }
  return callees;
}

bool entersAsDeclared(const Instruction& call, const Function& callee) {
  return callee.isDefined() && !callee.has(Trait::Assembly) &&
         signaturesAgree(call.elementType(), callee.valueType());
}

bool isAddressTaken(const Function& function) {
  return std::ranges::any_of(function.uses(), [](const Use& use) {
    return match(use.user, Op::Call) == nullptr || use.index != 0;
  });
}

bool mayLeaveFunction(const Instruction& instruction) {
  const Function* callee = instruction.directCallee();
  return callee != nullptr && !callee->assembly.empty() &&
         instruction.function().has(Trait::Assembly);
}

bool isMain(const Global& global) { return global.is<Function>() && global.name() == "main"; }

bool hasOnlyDirectCalls(const Function& function) {
  return function.isDefined() && function.linkage == Linkage::Internal && !isMain(function) &&
         !function.has(Trait::Assembly) && std::ranges::all_of(function.uses(), [](const Use& use) {
           const Instruction* call = match(use.user, Op::Call);
           return call != nullptr && use.index == 0 && call->directCallee() != nullptr;
         });
}

Pointees elementsOf(Solver& solver, const Instruction& call, const Value* array) {
  const int stride = sizeFrom(libraryCallee(call)->argument(call, Role::Stride));
  return askPointees(solver, array).steppedBy(stride == anySize ? 1 : stride);
}

void applyCall(Solver& solver, const Instruction& call) {
  if (const LibraryFunction* library = libraryCallee(call)) {
    callLibrary(solver, call, *library);
    return;
  }
  const Pointees targets = askPointees(solver, call.callee(), Purpose::Dereference);
  const Callees callees = calleesAmong(targets);
  for (const Function* callee : callees.functions)
    enter(solver, call, *callee);
  if (callees.isOpen)
    giveAway(solver, call, call.arguments());
  for (const Pointee& target : targets.targets)
    if (!target.object->value->is<Function>())
      share(solver, {{target}}, {"it is run as code", call.location});
}

} // namespace brisk::facts
