/// Everything that the command line can say.
#pragma once

#include "driver/cc65/platforms.h"
#include "driver/cc65/zero_page_set.h"
#include "driver/system/process.h"
#include "frontend/preprocessor/preprocessor.h"
#include "ir/diagnostic_printer.h"
#include "transform/pipeline.h"

namespace brisk {

/// The program that we are standing in for, which the name that we are run by decides.
enum class Role : std::uint8_t { Brisk65, Cl65, Cc65, Ld65 };

/// The last step to take.
enum class Stage : std::uint8_t { Preprocess, Compile, Assemble, Link };

/// What `--emit` asks for in place of the stage's usual result.
enum class Emit : std::uint8_t { Usual, Ir, Assembly };

/// A question that is answered without compiling anything.
enum class Query : std::uint8_t { Help, Version, Targets, TargetPath, Passes, Warnings };

/// The choices that travel with a file's IR, and still hold when it is linked.
struct CodeOptions {
  const Platform* platform = nullptr; ///< Null until `-t` or the role's default gives one.
  std::string cpu;                    ///< Empty for the platform's own.
  std::optional<Level> level;
  bool debugInfo = false;

  [[nodiscard]] Level levelOrDefault() const { return level.value_or(Level::O2); }
  [[nodiscard]] std::string cpuName() const {
    return cpu.empty() ? std::string(platform->cpu) : cpu;
  }
};

struct DependencyOptions {
  std::string file;     ///< Lists the headers named in quotes.
  std::string fullFile; ///< Lists them all.
  std::string target;
};

struct ZeroPageOptions {
  ZeroPageSet granted, reserved;
  bool borrows = true;
  bool fillsConfig = true; ///< Whether to take what the linker config leaves free.
};

struct Settings {
  Role role = Role::Brisk65;
  std::optional<Query> query;
  Stage stage = Stage::Link;
  std::string output;

  Emit emit = Emit::Usual;
  std::vector<std::string> printouts;
  std::vector<std::string> printedPasses;
  bool listsUserMacros = false, listsPredefinedMacros = false;
  bool interprets = false;
  bool checksMeaning = false;
  bool runs = false;
  bool profiles = false;
  std::string profilePage;
  bool showsStatistics = false;
  bool showsCommands = false;

  PreprocessorOptions preprocessor;
  LanguageOptions language;
  DependencyOptions dependencies;
  DiagnosticOptions diagnostics;

  CodeOptions code;
  PipelineOptions pipeline;
  std::optional<long> stepLimit;
  ZeroPageOptions zeroPage;
  bool optimisesAtLink = true;
  bool asksToOptimise = false; ///< Whether cc65 would optimise, given these options.
  bool patchesCode = true;

  Command assemblerArguments, linkerArguments, converterArguments, simulatorArguments;
  std::string linkerConfig;
  bool linksModule = false;
  bool linksTargetLibrary = true;

  [[nodiscard]] bool listsMacros() const { return listsUserMacros || listsPredefinedMacros; }
  /// Whether the IR is to be shown or interpreted, and no code made from it.
  [[nodiscard]] bool inspects() const {
    return emit == Emit::Ir || interprets || !printouts.empty();
  }
};

} // namespace brisk
