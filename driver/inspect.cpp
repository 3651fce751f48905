#include "driver/inspect.h"

#include "driver/compilation.h"
#include "driver/printouts.h"
#include "ir/interpreter/interpreter.h"
#include "ir/text/printer.h"

#include <iostream>

namespace brisk {
namespace {

int run(const Module& module, const Settings& settings, const Command& arguments,
        Session& session) {
  const auto timer = session.statistics.time("interpret");
  const RunResult result =
      interpret(module, {std::cin, std::cout, std::cerr, Command{"program"} + arguments});
  Diagnostics diagnostics;
  if (result.fault)
    diagnostics.error(result.fault->where, "{}", result.fault->message);
  session.report(diagnostics, settings);
  return result.status;
}

} // namespace

int inspect(std::unique_ptr<Module> module, const Settings& settings,
            const Command& programArguments, Session& session) {
  Compilation compilation(std::move(module), settings, session);
  compilation.finish();
  for (const std::string& name : settings.printouts)
    writeOutput("-", printout(name, compilation.module(), settings.stepLimit));
  if (settings.emit == Emit::Ir)
    writeOutput(settings.output.empty() ? "-" : settings.output, printModule(compilation.module()));
  return settings.interprets ? run(compilation.module(), settings, programArguments, session) : 0;
}

} // namespace brisk
