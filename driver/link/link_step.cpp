#include "driver/link/link_step.h"

#include "driver/assembler.h"
#include "driver/compilation.h"
#include "driver/error.h"
#include "driver/link/overflow.h"
#include "driver/link/page_gaps.h"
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

/// Links twice if there are gaps to fill, and leaves them empty if they do not fit.
LinkOutcome assembleAndLink(const Assembly& assembly, Program& program, const Settings& settings,
                            Session& session) {
  const std::string object =
      session.scratch().newPath(withExtension(program.command().output, ".o"));
  const LinkCommand command = program.commandWith(object);
  const auto link = [&](const LinkCommand& which, std::string_view text) {
    const std::string warnings = assembleText(text, object, settings, session);
    LinkOutcome outcome = runLinker(which, session);
    outcome.messages.insert(0, warnings);
    return outcome;
  };
  if (assembly.gaps.empty())
    return link(command, assembly.text);
  LinkCommand trial = command;
  trial.labelFile = session.scratch().newPath("gaps");
  if (LinkOutcome outcome = link(trial, withGapLabels(assembly)); !outcome.succeeded)
    return outcome;
  const LinkOutcome outcome =
      link(command, withGapsFilled(assembly, readInput(trial.labelFile), program.config()));
  return outcome.succeeded ? outcome : link(command, assembly.text);
}

} // namespace

void linkProgram(Program& program, Session& session) {
  if (!program.hasIr())
    return runLinker(program.commandWith({}), session).conclude();

  Settings settings = program.settings();
  // Most names are private to the one object, and ld65 lists those only from debug information.
  if (program.command().listsSymbols)
    settings.assemblerArguments.emplace_back("-g");
  for (bool isSmaller = false;;) {
    ProgramCode code(program, settings, session);
    program.checkDefinitions(code.module());
    const Assembly assembly = code.generate();
    const LinkOutcome outcome = assembleAndLink(assembly, program, settings, session);
    const std::vector<Overflow> overflows = findOverflows(outcome.messages);
    if (giveUpZeroPage(settings, program.config(), overflows))
      continue;
    if (outcome.overflowed() && makeSmaller(settings)) {
      isSmaller = true;
      continue;
    }
    if (isSmaller && outcome.succeeded)
      session.note(fmt::format("the program was built smaller, with -O{}{}, to fit its memory",
                               spellingOf(settings.code.levelOrDefault()),
                               settings.pipeline.growthLimit == 0 ? " --growth=0" : ""));
    try {
      code.finish();
    } catch (const AlreadyReported&) {
      removeOutput(program.command().output);
      throw;
    }
    if (!overflows.empty())
      reportOverflows(overflows, program, code.module(), assembly.text, session);
    return outcome.conclude();
  }
}

std::string programAssembly(Program& program, Session& session) {
  ProgramCode code(program, program.settings(), session);
  std::string assembly = code.generate().text;
  code.finish();
  return assembly;
}

} // namespace brisk
