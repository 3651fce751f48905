#include "driver/link/link_step.h"

#include "driver/assembler.h"
#include "driver/compilation.h"
#include "driver/error.h"
#include "driver/link/overflow.h"
#include "driver/link/program_code.h"
#include "driver/options/option_table.h"

#include <algorithm>

namespace brisk {
namespace {

/// Steps down from -O3 to -O2, to -O2 with no growth, and to -Oz. False when there is no step left.
bool makeSmaller(Settings& settings) {
  std::optional<Level>& level = settings.code.level;
  std::optional<long>& growth = settings.pipeline.growthLimit;
  if (level == Level::Oz || level == Level::O0)
    return false;
  if (level == Level::O3) {
    level = Level::O2;
    growth.reset();
  } else if (growth != 0) {
    growth = 0;
  } else {
    level = Level::Oz;
  }
  return true;
}

/// Gives up the config's zero page if that is what overflowed, as it can when alignment takes room
/// that the plan counted as free. False when this is no cure.
bool giveUpZeroPage(Settings& settings, const LinkerConfig& config,
                    std::span<const Overflow> overflows) {
  const LinkerConfig::Segment* home = config.findSegment("ZEROPAGE");
  return home != nullptr && std::ranges::contains(overflows, home->area, &Overflow::area) &&
         std::exchange(settings.zeroPage.fillsConfig, false);
}

struct LinkOutcome {
  bool succeeded;
  std::string messages;

  [[nodiscard]] bool overflowed() const {
    return !succeeded && messages.contains("overflows memory area");
  }

  void conclude() const {
    fmt::print(stderr, "{}", messages);
    if (!succeeded)
      throw AlreadyReported();
  }
};

LinkOutcome runLinker(const LinkCommand& command, Session& session) {
  const std::string log = session.scratch().newPath("ld65.log");
  const bool succeeded = session.tryTool("ld65", command.arguments(), {.errors = log}) == 0;
  if (!succeeded)
    removeOutput(command.output);
  return {succeeded, readInput(log)};
}

} // namespace

void linkProgram(Program& program, Session& session) {
  if (!program.hasIr())
    return runLinker(program.commandWith({}), session).conclude();

  Settings settings = program.settings();
  // Most names are private to the one object, and ld65 lists those only from debug information.
  if (program.command().listsSymbols)
    settings.assemblerArguments.emplace_back("-g");
  const std::string object =
      session.scratch().newPath(withExtension(program.command().output, ".o"));
  for (bool isSmaller = false;;) {
    ProgramCode code(program, settings, session);
    program.checkDefinitions(code.module());
    const std::string assembly = code.generate();
    assembleText(assembly, object, settings, session);
    const LinkOutcome outcome = runLinker(program.commandWith(object), session);
    const std::vector<Overflow> overflows = findOverflows(outcome.messages);
    if (giveUpZeroPage(settings, program.config(), overflows))
      continue;
    if (outcome.overflowed() && makeSmaller(settings)) {
      isSmaller = true;
      continue;
    }
    if (isSmaller && outcome.succeeded)
      session.note(fmt::format("the program was built smaller, with -O{}{}, to fit its memory",
                               spellingOf(settings.code.level.value_or(Level::O2)),
                               settings.pipeline.growthLimit == 0 ? " --growth=0" : ""));
    try {
      code.finish();
    } catch (const AlreadyReported&) {
      removeOutput(program.command().output);
      throw;
    }
    if (!overflows.empty())
      reportOverflows(overflows, program, code.module(), assembly, session);
    return outcome.conclude();
  }
}

std::string programAssembly(Program& program, Session& session) {
  ProgramCode code(program, program.settings(), session);
  std::string assembly = code.generate();
  code.finish();
  return assembly;
}

} // namespace brisk
