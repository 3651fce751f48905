#include "driver/driver.h"

#include "driver/build.h"
#include "driver/error.h"
#include "driver/options/option_table.h"
#include "driver/profile/profiler.h"
#include "driver/version.h"
#include "driver/words.h"
#include "driver/wrap.h"
#include "frontend/warning_names.h"

#include <fmt/ranges.h>

#include <fcntl.h>
#include <unistd.h>

#include <ranges>

namespace brisk {
namespace {

/// What holds before any option is read.
Settings defaultsFor(const std::string& programName) {
  // The tool's own name under `--wrap`, and otherwise such as `brisk65-ld65`.
  const std::string tool = programName.substr(programName.find_last_of("/-") + 1);
  Settings settings;
  for (const auto& [name, role] :
       {std::pair{"cl65", Role::Cl65}, {"cc65", Role::Cc65}, {"ld65", Role::Ld65}})
    if (tool == name)
      settings.role = role;
  if (settings.role == Role::Cc65)
    settings.stage = Stage::Compile;
  settings.diagnostics.colour = isatty(STDERR_FILENO) != 0 && !environmentVariable("NO_COLOR") &&
                                environmentVariable("TERM") != "dumb";
  return settings;
}

std::string describe(const Toolchain& toolchain) {
  try {
    return fmt::format("using {} and {}, from {}", toolchain.tool("ld65"), toolchain.folder("lib"),
                       toolchain.flavour() == Flavour::Head ? "cc65's git head" : "cc65 2.19");
  } catch (const DriverError& error) {
    return error.what();
  }
}

std::string answer(Query query, const Session& session) {
  const auto lines = [](const auto& names) { return fmt::format("{}\n", fmt::join(names, "\n")); };
  switch (query) {
  case Query::Help: return helpText();
  case Query::Version: return fmt::format("brisk65 {}\n{}\n", version, describe(session.toolchain));
  case Query::Targets: return lines(platforms() | std::views::transform(&Platform::name));
  case Query::TargetPath: return session.toolchain.folder("target") + "\n";
  case Query::Passes: return lines(passNames());
  case Query::Warnings: return lines(warningNames());
  }
  std::unreachable();
}

void showStatistics(const Settings& settings, const Session& session) {
  if (settings.showsStatistics)
    fmt::print(stderr, "{}", session.statistics.print());
}

[[noreturn]] void simulate(std::string image, const Invocation& invocation, Session& session) {
  // Nothing will be left to remove a temporary image, so sim65 gets it as an open file.
  if (invocation.settings.output.empty())
    image = fmt::format("/dev/fd/{}", open(image.c_str(), O_RDONLY));
  Command command{session.toolchain.tool("sim65")};
  command += invocation.settings.simulatorArguments;
  command.push_back(image);
  session.removeScratch();
  replaceProcess(command += invocation.programArguments);
}

int buildAndRun(const Invocation& invocation, Session& session) {
  const Settings& settings = invocation.settings;
  if (invocation.inputs.empty())
    throw DriverError("no input files; --help shows the usage");
  if (settings.listsMacros() && settings.stage != Stage::Preprocess)
    throw DriverError("'-dM' and '-dP' need '-E'");
  const bool runs = settings.runs || settings.profiles;
  if (runs &&
      (settings.stage != Stage::Link || settings.inspects() || settings.emit != Emit::Usual))
    throw DriverError("there is nothing to run, since another option stops before the link");
  if (runs && !settings.code.platform->name.starts_with("sim"))
    throw DriverError("only the targets sim6502 and sim65c02 can be run");

  std::string program = settings.output.empty() ? defaultProgramName(invocation) : settings.output;
  if (runs && settings.output.empty())
    program = session.scratch().newPath(program);
  const int status = settings.profiles ? buildAndProfile(invocation, program, session)
                                       : build(invocation, program, session);
  showStatistics(settings, session);
  if (runs && !settings.profiles)
    simulate(program, invocation, session);
  return status;
}

/// ld65's arguments are its own, so ours can come only from the environment.
int standInForLinker(const Command& arguments, const Settings& settings, Session& session) {
  const LinkCommand command = parseLinkCommand(arguments, session.toolchain);
  if (command.operands.empty())
    replaceProcess(Command{session.toolchain.tool("ld65")} + arguments);
  Program program(command, {}, settings, session);
  const int status = finishProgram(program, {}, session);
  showStatistics(settings, session);
  return status;
}

int dispatch(const Command& commandLine) {
  const Settings defaults = defaultsFor(commandLine.front());
  const Command arguments = expandResponseFiles({commandLine.begin() + 1, commandLine.end()});
  const Command overrides = splitArguments(environmentVariable(optionsVariable).value_or(""));
  const bool isLinker = defaults.role == Role::Ld65;
  const Invocation invocation =
      parseCommandLine(isLinker ? Command{} : arguments, overrides, defaults);
  const Settings& settings = invocation.settings;
  Session session(settings);
  if (isLinker)
    return standInForLinker(arguments, settings, session);
  if (settings.query) {
    writeOutput("-", answer(*settings.query, session));
    return 0;
  }
  if (!invocation.wrappedCommand)
    return buildAndRun(invocation, session);
  if (!invocation.inputs.empty())
    throw DriverError("only options may stand before '--wrap'");
  return runWrapped(*invocation.wrappedCommand, invocation.wrapperOptions, session);
}

} // namespace

int runDriver(const Command& arguments) {
  const auto fail = [](const std::exception& error) {
    fmt::print(stderr, "brisk65: error: {}\n", error.what());
    return EXIT_FAILURE;
  };
  try {
    return dispatch(arguments);
  } catch (const AlreadyReported&) {
    return EXIT_FAILURE;
  } catch (const DriverError& error) {
    return fail(error);
  } catch (const std::system_error& error) {
    return fail(error);
  } catch (const std::exception& error) {
    fmt::print(stderr,
               "brisk65: internal error: {}\n"
               "This is a bug in brisk65. -O0, or --skip with a pass's name, may get around it.\n",
               error.what());
    return internalErrorStatus;
  }
}

} // namespace brisk
