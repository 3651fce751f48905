#include "analysis/attributes/pointers/flow.h"

#include "analysis/attributes/calls/callees.h"
#include "analysis/attributes/calls/contexts.h"
#include "analysis/attributes/pointers/contents.h"
#include "analysis/attributes/pointers/sharing.h"
#include "analysis/attributes/program.h"

namespace brisk::facts {

namespace {

/// At an instruction that sends pointers somewhere or touches memory. It has no state: it tells
/// other attributes what the instruction does.
class Flow : public Attribute {
public:
  static constexpr std::string_view name = "flow";
  using Attribute::Attribute;

  void update(Solver& solver) override {
    const auto& site = position().as<Instruction>();
    for (const Access& access : accessesOf(site)) {
      const Pointees starts = askStarts(solver, access);
      applyAccess(solver, access, starts);
      recordUsage(solver, access, starts);
    }
    if (site.op() == Op::Call)
      applyCall(solver, site);
    else if (site.op() == Op::PtrToInt)
      share(solver, askPointees(solver, site.operand(0)),
            {"its address becomes an integer", site.location});
    else if (site.op() == Op::Return)
      solver.tell<PointsTo>(Position::result(site.function()),
                            askPointees(solver, site.operand(0)));
  }

private:
  static void recordUsage(Solver& solver, const Access& access, const Pointees& starts) {
    const Instruction& site = *access.instruction;
    if (site.has(Flag::Volatile))
      share(solver, starts, {"it is accessed as volatile", site.location});
    // Cartridges switch banks by writing to a table in their ROM.
    if (access.writes && baseOf(access.pointer)->isConstant() && !starts.targets.empty() &&
        starts.targets.front().object->isConstant())
      share(solver, starts, {"it is constant, yet written", site.location});

    FlagSet<Usage> usage;
    if (access.writes)
      usage.join({Usage::Written});
    if (solver.ask<RunsIn>(Position::function(site.function())).has(Thread::Interrupt))
      usage.join({Usage::InInterrupt});
    for (const Pointee& target : starts.targets)
      if (target.object->value->is<Variable>())
        solver.tell<ContextUsage>(Position::object(*target.object->value), usage);
  }
};

bool hasFlow(const Instruction& instruction) {
  switch (instruction.op()) {
  case Op::Load:
  case Op::Store:
  case Op::MemCopy:
  case Op::MemSet:
  case Op::Call:
  case Op::PtrToInt: return true;
  case Op::Return:
    return instruction.operandCount() == 1 && instruction.operand(0)->type().isPointer();
  default: return false;
  }
}

void seedPointer(Solver& solver, const Value* value) {
  if (value->type().isPointer() && !match(value, Op::Gep) && !match(value, Op::Alloca))
    solver.seed<PointsTo>(Position::value(*value));
}

} // namespace

void seedPointerFlow(Solver& solver) {
  for (const Object& object : solver.program().objects.all())
    solver.seed<Sharing>(Position::object(*object.value));
  for (const Function* function : solver.program().module->definedFunctions()) {
    solver.seed<RunsIn>(Position::function(*function));
    solver.seed<ForeignEntry>(Position::function(*function));
    for (const Argument* argument : function->arguments())
      seedPointer(solver, argument);
    for (const Instruction* instruction : function->instructions()) {
      seedPointer(solver, instruction);
      if (hasFlow(*instruction))
        solver.launch<Flow>(Position::site(*instruction));
    }
  }
}

} // namespace brisk::facts
