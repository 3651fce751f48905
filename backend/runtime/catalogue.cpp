#include "backend/runtime/catalogue.h"

namespace brisk {

Catalogue::Catalogue() {
  addIntegerRoutines(*this);
  addFloatRoutines(*this);
}

const Catalogue& Catalogue::instance() {
  static const Catalogue catalogue;
  return catalogue;
}

void Catalogue::add(const std::string& name, RuntimeUnit unit, RuntimeRoutine routine) {
  unit.name = routine.name = name;
  unit.text = name + ":\n" + unit.text;
  routine.unit = &add(std::move(unit));
  add(routine);
}

const RuntimeRoutine* Catalogue::find(std::string_view name) const {
  const auto found = routines_.find(name);
  return found != routines_.end() ? &found->second : nullptr;
}

const RuntimeRoutine* findRuntimeRoutine(std::string_view name) {
  return Catalogue::instance().find(name);
}

std::string runtimeSource(std::string_view file) {
  static const std::map<std::string_view, std::string_view> files{
#include "runtime_sources.inc"
  };
  return std::string(files.at(file));
}

Places inFrame(unsigned offset, unsigned count) {
  Places places;
  for (unsigned i = 0; i < count; ++i)
    places.push_back({RuntimePlace::Frame, offset + i});
  return places;
}

Places operator+(Places first, const Places& second) {
  first.append_range(second);
  return first;
}

} // namespace brisk
