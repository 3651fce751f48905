#include "driver/link/program_code.h"

#include "driver/link/clear_bss.h"
#include "driver/link/zero_page.h"

namespace brisk {
namespace {

/// The BSS that the back end may spend on speed, where there is plenty.
constexpr unsigned spareRam = 2048;

/// Debian's configs for these targets refuse a program that lacks the segment's content.
std::string requiredPadding(const Platform& platform) {
  if (platform.name == "lynx")
    return ".segment \"LOWCODE\"\n";
  return platform.name == "pce" ? ".segment \"BSS\"\n        .res 1\n" : "";
}

/// Whether the program may trade memory for speed.
bool mayGrow(const Settings& settings) {
  const Level level = settings.code.levelOrDefault();
  return (level == Level::O2 || level == Level::O3) && settings.pipeline.growthLimit != 0;
}

bool hasRamToSpare(const Program& program, const Settings& settings) {
  // What the linker sees as free belongs to the heap, if there is one. Only -O3 takes from that.
  return mayGrow(settings) && hasAmpleRam(*settings.code.platform) && program.hasStockConfig() &&
         (settings.code.level == Level::O3 || !program.usesHeap());
}

/// A config does not tell RAM from ROM, so this goes by the company that the code keeps.
bool runsInRam(const Program& program) {
  const LinkerConfig& config = program.config();
  const auto sharesAreaWith = [&](std::string_view name) {
    const auto *code = config.findSegment("CODE"), *other = config.findSegment(name);
    return code != nullptr && other != nullptr && code->area == other->area;
  };
  // Some cartridges' configs leave DATA in ROM, and never write to it.
  return sharesAreaWith("BSS") ||
         (sharesAreaWith("DATA") &&
          (program.hasStockConfig() || hasAmpleRam(*program.settings().code.platform)));
}

} // namespace

ProgramCode::ProgramCode(std::unique_ptr<Module> module, const Program& program,
                         const Settings& settings, Session& session)
    : program_(program), settings_(settings), fixed_(findBaseAddresses(*module)),
      compilation_(std::move(module), settings, session) {}

Assembly ProgramCode::generate() {
  const Platform& platform = *settings_.code.platform;
  addUsedAddresses(fixed_, module());
  const ZeroPagePlan zeroPage = planZeroPage(program_, module(), fixed_, settings_.zeroPage);
  const std::string clearing = mayGrow(settings_) ? clearingCode(program_, module()) : "";
  Assembly assembly =
      compilation_.generate({.stackPointer = std::string(stackPointerOf(program_.flavour())),
                             .freeZeroPage = zeroPage.free,
                             .grantedZeroPage = zeroPage.granted,
                             .spareRam = hasRamToSpare(program_, settings_) ? spareRam : 0,
                             .isCodeWritable = settings_.patchesCode && runsInRam(program_),
                             .mayChangeStacks = program_.mayChangeStacks()});
  assembly.text +=
      clearing + restoringCode(zeroPage, compilation_.counter("granted zero page bytes"));
  if (mayGrow(settings_) && program_.isForeignImport("__BSS_SIZE__"))
    addGuards(assembly, fixed_);
  assembly.text += requiredPadding(platform);
  return assembly;
}

} // namespace brisk
