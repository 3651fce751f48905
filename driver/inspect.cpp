#include "driver/inspect.h"

#include "driver/compilation.h"
#include "driver/error.h"
#include "driver/printouts.h"
#include "ir/text/printer.h"

namespace brisk {

int inspect(std::unique_ptr<Module> module, const Settings& settings,
            [[maybe_unused]] const Command& programArguments, Session& session) {
  Compilation compilation(std::move(module), settings, session);
  compilation.finish();
  for (const std::string& name : settings.printouts)
    writeOutput("-", printout(name, compilation.module()));
  if (settings.emit == Emit::Ir)
    writeOutput(settings.output.empty() ? "-" : settings.output, printModule(compilation.module()));
  if (settings.interprets)
    throw DriverError("there is no interpreter yet");
  return 0;
}

} // namespace brisk
