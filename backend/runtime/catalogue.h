/// Where the routines are listed. Each assembly file serves many purposes, which a unit picks by
/// setting symbols ahead of the text. The places of each routine mirror its file's frame.
#pragma once

#include "backend/runtime/routines.h"

#include <deque>
#include <map>

namespace brisk {

class Catalogue {
public:
  static const Catalogue& instance();

  const RuntimeUnit& add(RuntimeUnit unit) { return units_.emplace_back(std::move(unit)); }
  void add(const RuntimeRoutine& routine) { routines_[routine.name] = routine; }
  /// Adds a unit whose text begins with its only routine.
  void add(const std::string& name, RuntimeUnit unit, RuntimeRoutine routine);
  [[nodiscard]] const RuntimeRoutine* find(std::string_view name) const;

private:
  Catalogue();

  std::deque<RuntimeUnit> units_;
  std::map<std::string, RuntimeRoutine, std::less<>> routines_;
};

void addIntegerRoutines(Catalogue& catalogue);
void addFloatRoutines(Catalogue& catalogue);

/// The text of an assembly file of this folder.
std::string runtimeSource(std::string_view file);

using Places = std::vector<RuntimePlace>;
inline Places inA() { return {{RuntimePlace::A}}; }
Places inFrame(unsigned offset, unsigned count);
Places operator+(Places first, const Places& second);

} // namespace brisk
