#include "backend/conventions.h"

namespace brisk::codegen {

namespace {

void addTransferPlaces(Program& program, Frame& frame, const std::string& name, unsigned size,
                       std::vector<Place>& places) {
  if (size == 0)
    return;
  const SymbolId slot = program.addSlot(frame, {SymbolKind::Transfer, name, size}, true);
  for (unsigned index = 0; index < size; ++index)
    places.push_back(Place::at({slot, static_cast<int>(index)}));
}

} // namespace

unsigned byteCount(Type type) { return type.isVoid() ? 0 : (type.bits() + 7) / 8; }

bool passesLastInRegisters(Type functionType) {
  return functionType.convention() == Convention::Fastcall && !functionType.isVariadic() &&
         !functionType.parameters().empty() && byteCount(functionType.parameters().back()) <= 4;
}

unsigned stackedArgumentSize(Type functionType) {
  unsigned size = 0;
  for (const Type parameter : functionType.parameters())
    size += byteCount(parameter);
  return size -
         (passesLastInRegisters(functionType) ? byteCount(functionType.parameters().back()) : 0);
}

std::vector<Place> standardPlaces(Program& program, unsigned size) {
  std::vector<Place> places;
  for (int index = 0; index < static_cast<int>(size); ++index) {
    if (index < 2) {
      places.push_back(Place::in(index == 0 ? A : X));
      continue;
    }
    // cc65 has no wider values, so only brisk65's own code expects the rest in regsave.
    const SymbolId symbol =
        program.symbols.libraryVariable(index < 4 ? "sreg" : "regsave", SymbolKind::Transfer);
    places.push_back(Place::at({symbol, index < 4 ? index - 2 : index - 4}));
  }
  return places;
}

void declareFunction(Program& program, const Function& function) {
  const FunctionPlan& plan = program.plan[&function];
  Frame& frame = program.addFrame(plan.region, function.name());
  program.functions[&function].frame = &frame;
  if (plan.usesStandardConvention)
    return;

  // Arithmetic ends with its top byte in A. Y is more often free than X.
  Interface& interface = program.functions[&function].interface;
  const unsigned resultSize = byteCount(function.valueType().result());
  addTransferPlaces(program, frame, "result", resultSize > 2 ? resultSize - 2 : 0,
                    interface.results);
  if (resultSize >= 2)
    interface.results.push_back(Place::in(Y));
  if (resultSize >= 1)
    interface.results.push_back(Place::in(A));

  if (plan.isRecursive)
    for (const Argument* argument : function.arguments())
      addTransferPlaces(program, frame, argument->name() + "_in", byteCount(argument->type()),
                        interface.arguments);
}

Interface interfaceOf(const RuntimeRoutine& routine, const UnitCopy& unit) {
  const auto convert = [&](const std::vector<RuntimePlace>& from) {
    std::vector<Place> places;
    places.reserve(from.size());
    for (const RuntimePlace& place : from)
      places.push_back(
          place.kind == RuntimePlace::Frame
              ? Place::at({unit.frame->slots[0].symbol, static_cast<int>(place.offset)})
              : Place::in(registers[place.kind]));
    return places;
  };
  for (const auto* places : {&routine.arguments, &routine.results})
    for (const RuntimePlace& place : *places)
      if (place.kind == RuntimePlace::Frame)
        unit.frame->slots[0].interfaceBytes.insert(place.offset);
  const unsigned kept = (routine.changesX ? 0 : cpu::x) | (routine.changesY ? 0 : cpu::y);
  return {convert(routine.arguments), convert(routine.results),
          static_cast<cpu::Parts>(cpu::all & ~kept)};
}

} // namespace brisk::codegen
