#include "driver/session.h"

#include "driver/error.h"

#include <fmt/ranges.h>

namespace brisk {

Session::Session(const Settings& settings)
    : showsCommands_(settings.showsCommands), showsNotes_(settings.diagnostics.showsWarnings) {}

void Session::report(const Diagnostics& diagnostics, const Settings& settings) {
  for (const Diagnostic& diagnostic : diagnostics.all())
    if (diagnostic.severity == Severity::Remark)
      remarks.push_back(diagnostic);
  const unsigned errorsBefore = printer_.errorCount();
  fmt::print(stderr, "{}", printer_.render(diagnostics, settings.diagnostics));
  if (diagnostics.hasErrors() || printer_.errorCount() != errorsBefore)
    throw AlreadyReported();
}

void Session::note(std::string_view message) const {
  if (showsNotes_)
    fmt::print(stderr, "brisk65: note: {}\n", message);
}

int Session::tryTool(const std::string& name, const Command& arguments,
                     const Redirection& redirection) {
  Command command{toolchain.tool(name)};
  command += arguments;
  if (showsCommands_)
    fmt::print(stderr, "{}\n", fmt::join(command, " "));
  const auto timer = statistics.time(name);
  const int status = runProcess(command, redirection);
  if (status > signalledStatus)
    throw DriverError("{} was ended by signal {}", name, status - signalledStatus);
  return status;
}

void Session::runTool(const std::string& name, const Command& arguments) {
  if (tryTool(name, arguments, {}) != 0)
    throw AlreadyReported();
}

} // namespace brisk
