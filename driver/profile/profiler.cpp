#include "driver/profile/profiler.h"

#include "driver/build.h"
#include "driver/error.h"
#include "driver/profile/report.h"
#include "driver/words.h"

#include <algorithm>
#include <filesystem>

namespace brisk {
namespace {

/// What sim65 gives for a program that it has to stop.
constexpr int timeoutStatus = 126;

std::optional<std::string> valueAfter(std::string_view option, const Command& arguments) {
  const auto found = std::ranges::find(arguments, option);
  return arguments.end() - found >= 2 ? std::optional(found[1]) : std::nullopt;
}

/// Where the linker will write the file of that option: the user's place, or else one of ours.
std::string requestFile(const std::string& option, Command& linkerArguments, Session& session) {
  if (const std::optional<std::string> chosen = valueAfter(option, linkerArguments))
    return *chosen;
  linkerArguments += {option, session.scratch().newPath("symbols")};
  return linkerArguments.back();
}

/// Leaving out the option's value would otherwise cost the user a source file.
void checkPagePlace(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored))
    return;
  if (const std::string held = readInput(path);
      !held.empty() && !held.starts_with("<!DOCTYPE html>"))
    throw DriverError("the profile's page would overwrite '{}', which is not a page", path);
}

RemarksByLine remarksByLine(const Session& session) {
  RemarksByLine remarks;
  for (const Diagnostic& remark : session.remarks) {
    if (!remark.where.isKnown())
      continue;
    auto& messages = remarks[{session.context.sources.name(remark.where.file), remark.where.line}];
    if (!std::ranges::contains(messages, remark.message))
      messages.push_back(remark.message);
  }
  return remarks;
}

} // namespace

int buildAndProfile(Invocation invocation, const std::string& program, Session& session) {
  Settings& settings = invocation.settings;
  if (settings.code.platform->name != "sim6502")
    throw DriverError("only the target sim6502 can be profiled");
  checkPagePlace(settings.profilePage);
  settings.code.debugInfo = true;
  for (Input& input : invocation.inputs)
    input.settings.code.debugInfo = true;
  const std::string debugFile = requestFile("--dbgfile", settings.linkerArguments, session);
  const std::string labelFile = requestFile("-Ln", settings.linkerArguments, session);
  build(invocation, program, session);

  const auto limit = parseNumber(valueAfter("-x", settings.simulatorArguments).value_or(""));
  Command command{program};
  try {
    Simulator simulator(readInput(program), command += invocation.programArguments);
    const Trace trace = traceRun(simulator, limit.value_or(0) > 0 ? *limit : ~std::uint64_t{0});
    const RunProfile profile =
        attribute(trace, parseDebugInfo(readInput(debugFile), readInput(labelFile)));
    if (!simulator.exitStatus())
      session.note("the program was stopped at the cycle limit");
    Listings listings;
    fmt::print(stderr, "{}", textReport(profile, listings));
    if (!settings.profilePage.empty())
      writeOutput(settings.profilePage,
                  htmlReport(std::filesystem::path(defaultProgramName(invocation)).filename(),
                             profile, remarksByLine(session), listings));
    return simulator.exitStatus().value_or(timeoutStatus);
  } catch (const SimulationError& error) {
    throw DriverError("{}", error.what());
  }
}

} // namespace brisk
