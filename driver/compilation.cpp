#include "driver/compilation.h"

#include "driver/cc65/processors.h"
#include "driver/error.h"
#include "driver/library/library_bound.h"
#include "driver/library/support_library.h"
#include "driver/link/carried_ir.h"
#include "driver/link/resumable.h"
#include "ir/interpreter/meaning.h"
#include "ir/text/printer.h"
#include "ir/verifier.h"

#include <algorithm>
#include <array>

namespace brisk {
namespace {

/// What `--check-meaning` compares with. Nothing when the program does not run to its end.
std::optional<Meaning> meaningToKeep(const Module& module, const Session& session) {
  Meaning meaning(module);
  if (!meaning.fault())
    return meaning;
  session.note("the meaning is not checked: " + meaning.fault()->message);
  return std::nullopt;
}

PipelineOptions pipelineFor(const Module& original, const Settings& settings,
                            const Session& session) {
  PipelineOptions options = settings.pipeline;
  if (settings.printedPasses.empty() && !settings.checksMeaning)
    return options;
  options.afterPass = [&wanted = settings.printedPasses,
                       meaning = settings.checksMeaning
                                     ? meaningToKeep(original, session)
                                     : std::nullopt](std::string_view pass, const Module& module) {
    if (std::ranges::contains(wanted, pass) || std::ranges::contains(wanted, "all"))
      fmt::print(stderr, "; after {}\n{}\n", pass, printModule(module));
    if (const std::string change = meaning ? meaning->differenceFrom(module) : ""; !change.empty())
      throw InternalError(fmt::format("pass '{}' changes the meaning: {}", pass, change));
  };
  return options;
}

/// The assembler would refuse such a frame before the linker could say that it overflows.
void checkFrames(const Module& module, Diagnostics& diagnostics) {
  constexpr std::size_t addressSpace = 0x10000;
  for (const Function* function : module.definedFunctions()) {
    std::size_t size = 0;
    for (const Instruction* instruction : function->instructions())
      if (instruction->op() == Op::Alloca)
        size += instruction->elementType().size();
    if (size >= addressSpace)
      diagnostics.error(function->location,
                        "the local variables of '{}' take {} bytes, which is more than the 6502 "
                        "can address",
                        function->name(), size);
  }
}

/// Nothing tries the file's link again when it overflows, so only -O3 may risk that.
Settings settingsApart(Unit& unit, const Toolchain& toolchain) {
  Settings settings = unit.settings;
  const Level level = settings.code.levelOrDefault();
  // These passes move locals to BSS.
  if (level != Level::O3)
    settings.pipeline.skipped.append_range(std::array{"static-locals", "split-members"});
  if (level == Level::O2 && isBoundByLibrary(unit.module(), toolchain))
    settings.code.level = Level::Oz;
  return settings;
}

} // namespace

Compilation::Compilation(std::unique_ptr<Module> module, const Settings& settings, Session& session)
    : module_(std::move(module)), settings_(settings), session_(session),
      context_{settings.code.levelOrDefault(), diagnostics_} {
  context_.analyses.stepLimit = settings.stepLimit;
  if (settings.pipeline.verify)
    if (const auto fault = verify(*module_))
      throw InternalError("before the first pass: " + fault->message);
  session.statistics.add(optimise(*module_, context_, pipelineFor(*module_, settings, session)));
  checkFrames(*module_, diagnostics_);
  stopAtErrors();
}

Assembly Compilation::generate(Target target) {
  const auto timer = session_.statistics.time("back end");
  target.cpu = settings_.code.cpuName();
  target.isCmos = findProcessor(settings_.code.cpuName()).runs("65SC02");
  target.debugInfo = settings_.code.debugInfo;
  Assembly assembly = generateAssembly(*module_, target, context_);
  stopAtErrors();
  return assembly;
}

void Compilation::finish() {
  session_.statistics.add(context_.counters);
  session_.report(diagnostics_, settings_);
}

void Compilation::stopAtErrors() {
  if (diagnostics_.hasErrors())
    session_.report(diagnostics_, settings_);
}

std::string compileApart(Unit& unit, Session& session) {
  const Settings settings = settingsApart(unit, session.toolchain);
  const bool carriesIr = settings.optimisesAtLink && settings.code.level != Level::O0;
  const std::string ir = carriesIr ? printModule(unit.module(), Locations::Keep) : "";
  std::unique_ptr<Module> module = unit.take();
  markResumableCalls(
      *module, [&](const Function& each) { return mayBeProjectsRoutine(each, session.toolchain); },
      false);
  if (settings.asksToOptimise)
    unmarkTailCalls(*module);
  addSupportLibrary(*module, {}, settings, session);
  Compilation compilation(std::move(module), settings, session);
  std::string assembly =
      compilation
          .generate({.stackPointer = std::string(stackPointerOf(session.toolchain.flavour())),
                     .isWholeProgram = false,
                     .mayChangeStacks = true})
          .text;
  compilation.finish();
  return carriesIr ? withCarriedIr(std::move(assembly), ir, unit.settings.code) : assembly;
}

} // namespace brisk
