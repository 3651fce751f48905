/// One module's way through the optimiser and the back end.
#pragma once

#include "backend/backend.h"
#include "driver/unit.h"

namespace brisk {

class Compilation {
public:
  /// Optimises the module.
  Compilation(std::unique_ptr<Module> module, const Settings& settings, Session& session);
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  [[nodiscard]] const Module& module() const { return *module_; }
  /// Fills in what the settings say of the target. The module is of no further use afterwards.
  Assembly generate(Target target);
  [[nodiscard]] long counter(const std::string& name) { return context_.counters[name]; }
  /// Shows the warnings and remarks, once it is known that this attempt is the one that counts.
  /// Errors have been shown as they came.
  void finish();

private:
  void stopAtErrors();

  std::unique_ptr<Module> module_;
  const Settings& settings_;
  Session& session_;
  Diagnostics diagnostics_;
  PassContext context_;
};

/// Assembly for one file, complete in itself, that also carries the file's IR.
std::string compileApart(Unit& unit, Session& session);

} // namespace brisk
