#include "driver/link/program.h"

#include "driver/assembler.h"
#include "driver/compilation.h"
#include "driver/library/support_library.h"
#include "driver/link/resumable.h"
#include "driver/words.h"
#include "ir/first_use.h"
#include "ir/linker.h"
#include "ir/segments.h"

#include <algorithm>
#include <ranges>

namespace brisk {
namespace {

LinkerConfig readConfig(const LinkCommand& command) {
  return parseLinkerConfig(command.config.empty() ? "" : readInput(command.config),
                           command.definitions);
}

/// Whether both put something into one segment that the user named.
bool shareNamedSegment(const Contribution& unit, const Contribution& foreign) {
  return std::ranges::any_of(foreign.segments, [&](const ObjectSegment& segment) {
    return segment.size != 0 && isNamedSegment(segment.name) &&
           std::ranges::contains(unit.segments, segment.name, &ObjectSegment::name);
  });
}

} // namespace

Program::Program(LinkCommand command, SourceUnits sources, const Settings& settings,
                 Session& session)
    : command_(std::move(command)), config_(readConfig(command_)), settings_(settings),
      session_(session), contributions_(resolve(command_, config_, std::move(sources),
                                                settings.optimisesAtLink, session)) {
  choosePlace();
  CodeOptions& code = settings_.code;
  for (const Contribution& contribution : contributions_) {
    if (!contribution.unit) {
      foreignImports_.insert_range(contribution.imports);
      foreignExports_.insert_range(contribution.exports);
      if (!contribution.isStock)
        noteStackTricks(contribution);
      continue;
    }
    sourceImports_.insert_range(contribution.imports);
    const CodeOptions& own = contribution.unit->settings.code;
    code = {own.platform, own.cpu, code.level ? code.level : own.level,
            code.debugInfo || own.debugInfo};
  }
}

void Program::noteStackTricks(const Contribution& foreign) {
  const auto& segments = foreign.segments;
  // A routine may also pass its caller on to cc65's `setjmp`.
  usesReturnAddress_ |= std::ranges::any_of(segments, &ObjectSegment::usesReturnAddress) ||
                        std::ranges::contains(foreign.imports, "__setjmp");
  usersExports_.insert_range(foreign.exports);
  mayChangeStacks_ |= std::ranges::contains(foreign.imports, "_longjmp") ||
                      std::ranges::any_of(segments, &ObjectSegment::setsStackPointer);
}

void Program::choosePlace() {
  std::vector<std::size_t> fewestMisfits;
  for (std::size_t index = 0; index < contributions_.size(); ++index) {
    const Contribution& candidate = contributions_[index];
    if (candidate.unit && !settings_.optimisesAtLink)
      setApart(contributions_[index]);
    if (candidate.unit && (!place_ || !fewestMisfits.empty())) {
      std::vector<std::size_t> misfits = misfitsAt(index);
      if (!place_ || misfits.size() < fewestMisfits.size()) {
        place_ = index;
        fewestMisfits = std::move(misfits);
      }
    }
    // The object must come before every library that its files could have drawn on.
    if (candidate.isMember && place_)
      break;
  }
  for (const std::size_t index : fewestMisfits) {
    session_.note(fmt::format("'{}' is linked as it is, to keep its place or its processor",
                              contributions_[index].unit->name));
    setApart(contributions_[index]);
  }
}

/// The files that cannot join an object at that place.
std::vector<std::size_t> Program::misfitsAt(std::size_t place) const {
  const std::string cpu = lowered(contributions_[place].unit->settings.code.cpuName());
  std::vector<std::size_t> misfits;
  // Working outward, since a file that stays apart is one more that the next must not pass.
  for (const int step : {1, -1}) {
    std::vector<const Contribution*> passed;
    for (std::size_t index = place + step; index < contributions_.size(); index += step) {
      const Contribution& next = contributions_[index];
      const bool fits = next.unit && lowered(next.unit->settings.code.cpuName()) == cpu &&
                        std::ranges::none_of(passed, [&](const Contribution* foreign) {
                          return shareNamedSegment(next, *foreign);
                        });
      if (!fits)
        passed.push_back(&next);
      if (!fits && next.unit)
        misfits.push_back(index);
    }
  }
  return misfits;
}

void Program::setApart(Contribution& contribution) {
  if (contribution.isSource)
    sourcesApart_.emplace(contribution.operand, std::move(*contribution.unit));
  contribution.unit.reset();
}

ForeignCode Program::foreignCode() const {
  ForeignCode foreign;
  for (const Contribution& contribution : contributions_)
    if (!contribution.unit)
      foreign.push_back(&contribution);
  return foreign;
}

Flavour Program::flavour() const {
  // A project may bring its own copy of the runtime, from another version of cc65.
  for (const Flavour flavour : {Flavour::Head, Flavour::Debian})
    if (foreignExports_.contains(std::string(stackPointerOf(flavour))))
      return flavour;
  return session_.toolchain.flavour();
}

bool Program::hasStockConfig() const { return session_.toolchain.holds("cfg", command_.config); }

std::unique_ptr<Module> Program::linkModules() {
  const auto timer = session_.statistics.time("link modules");
  std::vector<std::unique_ptr<Module>> modules;
  for (Contribution& contribution : contributions_)
    if (contribution.unit)
      modules.push_back(contribution.unit->take());
  Diagnostics diagnostics;
  std::unique_ptr<Module> module = link(std::move(modules), diagnostics);
  session_.report(diagnostics, settings_);
  internalise(*module);
  if (usesReturnAddress_)
    markResumableCalls(*module, [&](const Function& each) { return isResumer(each); }, true);
  addSupportLibrary(*module, foreignCode(), settings_, session_);
  return module;
}

/// The routine that goes back to a saved address need not be in the object that saves it.
bool Program::isResumer(const Function& routine) const {
  return routine.assembly.empty() ? usersExports_.contains(symbolOf(routine))
                                  : mayBeProjectsRoutine(routine, session_.toolchain);
}

bool Program::isForeignImport(const std::string& symbol) const {
  return symbol == "_main" || foreignImports_.contains(symbol) || config_.names.contains(symbol) ||
         std::ranges::contains(command_.forcedImports, symbol);
}

bool Program::isForeignExport(const std::string& symbol) const {
  return foreignExports_.contains(symbol) || config_.names.contains(symbol) ||
         command_.definitions.contains(symbol);
}

void Program::internalise(Module& module) const {
  std::vector<Global*> hidden;
  std::set<std::string> startedSegments;
  bool hasRoot = false;
  for (Global* global : module.globals()) {
    if (!global->isDefined())
      continue;
    const bool startsSegment =
        isNamedSegment(global->segment) && startedSegments.insert(global->segment).second;
    if (global->linkage != Linkage::Exported)
      continue;
    // What opens a bank, and has no caller, is there to be reached by its address.
    if (isForeignImport(symbolOf(*global)) || (startsSegment && !global->isReferenced()))
      hasRoot = true;
    else
      hidden.push_back(global);
  }
  // With no way in, as in a raw binary, any function may be the one that is wanted.
  if (hasRoot)
    for (Global* global : hidden)
      global->linkage = Linkage::Internal;
}

void Program::checkDefinitions(const Module& module) {
  Diagnostics diagnostics;
  for (const Global* global : module.globals()) {
    const std::string symbol = symbolOf(*global);
    // The libraries have not been searched for what a pass has come to call, such as memset.
    if (global->isDefined() || !global->isReferenced() || !sourceImports_.contains(symbol))
      continue;
    // ld65 itself defines symbols such as __BSS_RUN__.
    if (symbol.starts_with("__") || isForeignExport(symbol))
      continue;
    diagnostics.error(firstUse(*global), "'{}' is not defined in any file or library of the link",
                      global->name());
  }
  if (module.find("main") == nullptr && foreignImports_.contains("_main") &&
      !isForeignExport("_main"))
    diagnostics.error({}, "the program has no 'main'");
  session_.report(diagnostics, settings_);
}

std::string Program::assemblyApart() {
  std::string assembly;
  for (auto& [operand, unit] : std::exchange(sourcesApart_, {}))
    assembly += compileApart(unit, session_);
  return assembly;
}

LinkCommand Program::commandWith(const std::string& object) {
  for (auto& [operand, unit] : std::exchange(sourcesApart_, {}))
    fmt::print(stderr, "{}",
               assembleText(compileApart(unit, session_), command_.operands[operand].path,
                            unit.settings, session_));
  if (!place_)
    return command_;

  auto replacements =
      command_.operands |
      std::views::transform([](const LinkCommand::Operand& each) { return std::vector{each}; }) |
      std::ranges::to<std::vector>();
  for (const Contribution& contribution : contributions_)
    if (contribution.unit && !contribution.isMember)
      replacements[contribution.operand].clear();

  const std::size_t operand = contributions_[*place_].operand;
  const auto prepend = [&](const std::string& path) {
    replacements[operand].insert(replacements[operand].begin(),
                                 {path, command_.operands[operand].group});
  };
  prepend(object);
  // Interrupt wrappers save the runtime's bytes from the start of zero page, so ours must follow.
  const auto runtime = std::ranges::find_if(contributions_, [](const Contribution& contribution) {
    return contribution.isMember && std::ranges::contains(contribution.exports, "sreg");
  });
  if (foreignImports_.contains("__ZP_START__") && runtime != contributions_.end() &&
      runtime->operand >= operand) {
    const std::string path = session_.scratch().newPath("zeropage.o");
    writeOutput(path, runtime->bytes);
    prepend(path);
  }

  LinkCommand command = command_;
  command.operands = std::views::join(replacements) | std::ranges::to<std::vector>();
  return command;
}

} // namespace brisk
