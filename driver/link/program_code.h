/// The assembly of a whole program. Only the link knows which memory the back end may use, and
/// what must go with its code: start-up routines, and guards for fixed addresses.
#pragma once

#include "driver/compilation.h"
#include "driver/link/fixed_addresses.h"
#include "driver/link/program.h"

namespace brisk {

/// One attempt at the program's code.
class ProgramCode {
public:
  /// Links and optimises the IR. `settings` may ask for less than the program's own.
  ProgramCode(Program& program, const Settings& settings, Session& session)
      : ProgramCode(program.linkModules(), program, settings, session) {}

  [[nodiscard]] const Module& module() const { return compilation_.module(); }
  Assembly generate();
  /// As `Compilation::finish`.
  void finish() { compilation_.finish(); }

private:
  ProgramCode(std::unique_ptr<Module> module, const Program& program, const Settings& settings,
              Session& session);

  const Program& program_;
  const Settings& settings_;
  FixedAddresses fixed_;
  Compilation compilation_;
};

} // namespace brisk
