#include "analysis/attributes/pointers/sharing.h"

#include "analysis/attributes/calls/callees.h"
#include "analysis/attributes/calls/contexts.h"
#include "analysis/attributes/pointers/contents.h"
#include "analysis/attributes/program.h"
#include "ir/segments.h"

namespace brisk::facts {

namespace {

std::string_view reasonInDeclaration(const Global& global) {
  if (!global.isDefined())
    return "foreign code defines it";
  if (global.linkage == Linkage::Exported && !isMain(global))
    return "foreign code names it";
  const auto* variable = global.as<Variable>();
  if (variable != nullptr && variable->isVolatile)
    return "it is volatile";
  if (variable != nullptr && isNamedSegment(variable->segment))
    return "it is in a named segment";
  return {};
}

void shareIntegerRelocations(Solver& solver, const Variable& variable) {
  for (unsigned index = 0; index < variable.operandCount(); ++index) {
    const Relocation& relocation = variable.relocations()[index];
    if (relocation.isInteger || relocation.part != AddressPart::Whole)
      share(solver, askPointees(solver, variable.operand(index)),
            {"its address becomes an integer", variable.location});
  }
}

} // namespace

void Sharing::initialise(const Program& /*program*/) {
  const auto* global = position().anchor->as<Global>();
  if (global == nullptr)
    return;
  startFrom({reasonInDeclaration(*global), global->location});
  if (const auto* function = global->as<Function>(); function && !isAddressTaken(*function))
    know(assumed());
}

void Sharing::update(Solver& solver) {
  if (const auto* variable = position().anchor->as<Variable>())
    shareIntegerRelocations(solver, *variable);
  if (!assumed().isShared())
    return;
  solver.program().objects.find(position().anchor)->isSeenShared = true;
  if (const auto* function = position().anchor->as<Function>()) {
    solver.tell<RunsIn>(Position::function(*function), RunsIn::State::worst());
    solver.tell<ForeignEntry>(Position::function(*function), {Entry::Blind});
    return;
  }
  for (const auto& cell : solver.ask<HeldPointers>(position()).cells)
    share(solver, cell.second, {"its address is stored in shared memory", assumed().where});
}

std::string Sharing::describe(const Program& /*program*/) const {
  const auto* global = position().anchor->as<Global>();
  return global == nullptr || global->isDefined() ? std::string(assumed().reason) : "";
}

void ContextUsage::update(Solver& solver) {
  if (assumed().has(Usage::Written) && assumed().has(Usage::InInterrupt))
    solver.tell<Sharing>(position(),
                         {"an interrupt may use it", position().as<Variable>().location});
}

std::string ContextUsage::describe(const Program& /*program*/) const {
  const std::string access = assumed().has(Usage::Written) ? "written" : "only read";
  return assumed().has(Usage::InInterrupt) ? access + ", used in interrupts" : access;
}

void share(Solver& solver, const Pointees& pointees, const SharingCause& cause) {
  for (const Pointee& target : pointees.targets)
    if (!target.object->isSeenShared)
      solver.tell<Sharing>(Position::object(*target.object->value), cause);
}

bool isShared(const Solver& solver, const Object* object) {
  return object->isSeenShared ||
         solver.settled<Sharing>(Position::object(*object->value)).isShared();
}

} // namespace brisk::facts
