#include "driver/options/option_table.h"

#include "driver/cc65/processors.h"
#include "driver/error.h"
#include "driver/printouts.h"
#include "driver/words.h"
#include "frontend/warning_names.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace brisk {
namespace {

using Action = decltype(Option::apply);
using Value = const std::string&;

constexpr std::string_view levelSpellings[] = {"0", "2", "3", "z"};

/// Follows a path of members down from `Settings`.
template <auto... Path>
auto& field(Settings& settings) {
  return (settings.*....*Path);
}

template <auto... Path>
Action set(auto value) {
  return [value](Settings& settings, Value) { field<Path...>(settings) = value; };
}

template <auto... Path>
void store(Settings& settings, Value value) {
  field<Path...>(settings) = value;
}

template <auto... Path>
void appendList(Settings& settings, Value list) {
  field<Path...>(settings) += split(list, ",");
}

/// Hands the option to one of cc65's tools.
Action forward(Command Settings::* arguments, const std::string& name) {
  return [=](Settings& settings, Value value) {
    (settings.*arguments).push_back(name);
    if (!value.empty())
      (settings.*arguments).push_back(value);
  };
}

Action toAssembler(const std::string& name) { return forward(&Settings::assemblerArguments, name); }
Action toLinker(const std::string& name) { return forward(&Settings::linkerArguments, name); }
Action toConverter(const std::string& name) { return forward(&Settings::converterArguments, name); }
Action ask(Query query) { return set<&Settings::query>(query); }
void ignore(Settings&, Value) {}

/// The index of `value` among the choices.
std::size_t choose(Value value, const std::vector<std::string_view>& choices) {
  const auto found = std::ranges::find(choices, value);
  if (found == choices.end())
    throw DriverError("'{}' is not one of: {}", value, fmt::join(choices, ", "));
  return found - choices.begin();
}

std::vector<std::string> chooseSome(Value list, const std::vector<std::string_view>& choices) {
  std::vector<std::string> names = split(list, ",");
  for (const std::string& name : names)
    choose(name, choices);
  return names;
}

long number(Value value) {
  if (const auto parsed = parseNumber(value))
    return *parsed;
  throw DriverError("'{}' is not a number", value);
}

void setLevel(Settings& settings, Value value) {
  // cc65's -O, -Oi, -Or and -Os all mean the default, so they do not undo a -O3 beside them.
  if (value.find_first_not_of("irs") != std::string::npos)
    settings.code.level = static_cast<Level>(
        choose(value == "1" ? "2" : value, {std::begin(levelSpellings), std::end(levelSpellings)}));
  settings.asksToOptimise = settings.code.level != Level::O0;
}

void setCpu(Settings& settings, Value value) {
  findProcessor(value);
  settings.code.cpu = value;
  settings.assemblerArguments += {"--cpu", value};
}

void define(Settings& settings, Value value) {
  const auto equals = value.find('=');
  settings.preprocessor.prelude +=
      fmt::format("#define {} {}\n", value.substr(0, equals),
                  equals == std::string::npos ? "1" : value.substr(equals + 1));
}

std::string checkedWarning(std::string name) {
  if (const auto complaint = complaintAboutWarningName(name))
    throw DriverError("{}", *complaint);
  return name;
}

void setSeverity(DiagnosticOptions& options, const std::string& warning, bool isError) {
  options.isErrorByName[warning] = isError;
  if (isError)
    options.disabledWarnings.erase(warning);
}

/// Takes cc65's `name`, `+name` and `-name`, and gcc's `no-name`.
void switchWarnings(Settings& settings, Value list) {
  DiagnosticOptions& options = settings.diagnostics;
  for (std::string name : split(list, ",")) {
    const bool isNegated = name.starts_with("no-") && name != "no-effect";
    const bool isOn = !isNegated && !name.starts_with('-');
    if (isNegated)
      name.erase(0, 3);
    else if (name.find_first_of("+-") == 0)
      name.erase(0, 1);
    if (isOn && (name == "all" || name == "extra"))
      continue; // Every warning is on already.
    if (name == "error")
      options.warningsAreErrors = isOn;
    else if (constexpr std::string_view one = "error="; name.starts_with(one))
      setSeverity(options, checkedWarning(name.substr(one.size())), isOn);
    else if (isOn)
      options.disabledWarnings.erase(checkedWarning(name));
    else
      options.disabledWarnings.insert(checkedWarning(name));
  }
}

void setColour(Settings& settings, Value value) {
  if (choose(value, {"on", "off", "auto"}) != 2)
    settings.diagnostics.colour = value == "on";
}

void setPrintedPasses(Settings& settings, Value list) {
  std::vector<std::string_view> choices = passNames();
  choices.emplace_back("all");
  settings.printedPasses += chooseSome(list, choices);
}

Option section(std::string_view title) { return {.help = title}; }

std::vector<Option> makeTable() {
  using S = Settings;
  using L = LanguageOptions;
  // clang-format off
  return {
    section("What to make"),
    {"-o", "FILE", "name the output; - is standard output", store<&S::output>},
    {"-E", "", "stop after preprocessing", set<&S::stage>(Stage::Preprocess)},
    {"-dM", "", "", set<&S::listsUserMacros>(true)},
    {"-dP", "", "", set<&S::listsPredefinedMacros>(true)},
    {"-dMP -dPM", "", "", [](S& s, Value) { s.listsUserMacros = s.listsPredefinedMacros = true; }},
    {"-S", "", "stop at assembly", set<&S::stage>(Stage::Compile)},
    {"-c", "", "stop at an object", set<&S::stage>(Stage::Assemble)},
    {"--run", "", "run the program under sim65; its arguments follow --", set<&S::runs>(true)},
    {"--profile", "", "run the program, and list its cycles by function and by line",
     set<&S::profiles>(true)},
    {"--profile-page", "FILE", "profile, and also write an HTML page",
     [](S& s, Value file) { s.profiles = true; s.profilePage = file; }},
    {"--max-cycles", "N", "stop a run after N cycles", forward(&S::simulatorArguments, "-x")},
    {"--cycles", "", "print the cycles that a run takes", forward(&S::simulatorArguments, "-c")},
    {"--wrap", "", "run the command that follows, standing in for cl65, cc65 and ld65", ignore},

    section("Target"),
    {"-t --target", "NAME", "the machine (default c64, or sim6502 to run)",
     [](S& s, Value name) { s.code.platform = &findPlatform(name); }},
    {"--cpu", "NAME", "the processor, if not the machine's own", setCpu},
    {"--zero-page", "RANGES", "let the program use these addresses, such as 0xFB-0xFE",
     [](S& s, Value ranges) { s.zeroPage.granted |= parseZeroPageSet(ranges); }},
    {"--reserve-zero-page", "RANGES", "keep the compiler's own data out of these addresses",
     [](S& s, Value ranges) { s.zeroPage.reserved |= parseZeroPageSet(ranges); }},
    {"--no-borrow", "", "borrow no zero page outside the linker config",
     set<&S::zeroPage, &ZeroPageOptions::borrows>(false)},

    section("Optimisation"),
    {"-O", "[LEVEL]", "2 fast (default, and -Oirs); 3 fastest; z smallest; 0 none",
     setLevel},
    {"--growth", "BYTES", "how much inlining, unrolling and tables may add",
     [](S& s, Value bytes) { s.pipeline.growthLimit = number(bytes); }},
    {"--no-patching", "", "make no code that changes itself, even where it runs in RAM",
     set<&S::patchesCode>(false)},
    {"--no-whole-program", "", "keep each file's code apart at the link",
     set<&S::optimisesAtLink>(false)},

    section("Language"),
    {"-D", "NAME[=TEXT]", "define a macro", define},
    {"-U", "NAME", "remove a macro",
     [](S& s, Value name) { s.preprocessor.prelude += "#undef " + name + "\n"; }},
    {"-I --include-dir", "FOLDER", "search here for headers",
     [](S& s, Value folder) { s.preprocessor.includePaths.push_back(folder); }},
    {"--standard", "NAME", "c89, c99 or cc65 (default)", [](S& s, Value name) {
       s.language.standard = static_cast<Standard>(choose(name, {"c89", "c99", "cc65"})); }},
    {"-j --signed-chars", "", "make char signed", set<&S::language, &L::signedChars>(true)},
    {"-Cl --static-locals", "", "make local variables static",
     set<&S::language, &L::staticLocals>(true)},
    {"--all-cdecl", "", "", set<&S::language, &L::allCdecl>(true)},
    {"--writable-strings", "", "", set<&S::language, &L::writableStrings>(true)},
    {"--code-name", "SEGMENT", "", store<&S::language, &L::codeSegment>},
    {"--rodata-name", "SEGMENT", "", store<&S::language, &L::rodataSegment>},
    {"--data-name", "SEGMENT", "", store<&S::language, &L::dataSegment>},
    {"--bss-name", "SEGMENT", "", store<&S::language, &L::bssSegment>},

    section("Messages and side files"),
    {"-W", "NAMES", "turn warnings on, or off with no-NAME; error makes them fail",
     switchWarnings},
    {"-w", "", "show no warnings", set<&S::diagnostics, &DiagnosticOptions::showsWarnings>(false)},
    {"--warnings-as-errors", "", "",
     set<&S::diagnostics, &DiagnosticOptions::warningsAreErrors>(true)},
    {"--color", "WHEN", "on, off or auto (default)", setColour},
    {"-g --debug-info", "", "describe C names and lines to debuggers",
     set<&S::code, &CodeOptions::debugInfo>(true)},
    {"--create-dep", "FILE", "list the project's headers for make",
     store<&S::dependencies, &DependencyOptions::file>},
    {"--create-full-dep", "FILE", "", store<&S::dependencies, &DependencyOptions::fullFile>},
    {"--dep-target", "NAME", "", store<&S::dependencies, &DependencyOptions::target>},
    {"-v --verbose -d --debug", "", "show the commands that are run", set<&S::showsCommands>(true)},

    section("Looking inside"),
    {"--emit", "FORM", "write the optimised program as ir or asm", [](S& s, Value form) {
       s.emit = choose(form, {"ir", "asm"}) == 0 ? Emit::Ir : Emit::Assembly; }},
    {"--interpret", "", "run the optimised IR itself", set<&S::interprets>(true)},
    {"--print", "NAMES", "print analyses of the optimised IR",
     [](S& s, Value names) { s.printouts += chooseSome(names, printoutNames()); }},
    {"--print-after", "PASSES", "print the IR whenever these passes, or all, change it",
     setPrintedPasses},
    {"--passes", "PASSES", "run these passes in place of the level's",
     [](S& s, Value names) { s.pipeline.passes = chooseSome(names, passNames()); }},
    {"--skip", "PASSES", "leave these passes out",
     [](S& s, Value names) { s.pipeline.skipped += chooseSome(names, passNames()); }},
    {"--verify", "", "check the IR after every pass",
     set<&S::pipeline, &PipelineOptions::verify>(true)},
    {"--check-meaning", "", "interpret after every pass, and stop at one that changes the result",
     set<&S::checksMeaning>(true)},
    {"--step-limit", "N", "the steps that one analysis may take before it gives up",
     [](S& s, Value steps) { s.stepLimit = number(steps); }},
    {"--remarks", "", "say what was optimised, and what stood in the way",
     set<&S::diagnostics, &DiagnosticOptions::showsRemarks>(true)},
    {"--stats", "", "show counters and the time of each pass", set<&S::showsStatistics>(true)},

    section("Assembler and linker"),
    {"-Wa --asm-args", "OPTIONS", "pass these to ca65, split at commas",
     appendList<&S::assemblerArguments>},
    {"--asm-define", "NAME[=N]", "", toAssembler("-D")},
    {"--asm-include-dir", "FOLDER", "", toAssembler("-I")},
    {"--bin-include-dir", "FOLDER", "", toAssembler("--bin-include-dir")},
    {"--feature", "NAME", "", toAssembler("--feature")},
    {"-l --listing", "FILE", "write a listing", toAssembler("-l")},
    {"--list-bytes", "N", "", toAssembler("--list-bytes")},
    {"-Wl --ld-args", "OPTIONS", "pass these to ld65, split at commas",
     appendList<&S::linkerArguments>},
    {"-C --config", "FILE", "use this linker config", store<&S::linkerConfig>},
    {"-L --lib-path", "FOLDER", "search here for libraries", toLinker("--lib-path")},
    {"--obj-path", "FOLDER", "", toLinker("--obj-path")},
    {"--cfg-path", "FOLDER", "", toLinker("--cfg-path")},
    {"--obj", "FILE", "", toLinker("--obj")},
    {"--lib", "FILE", "", toLinker("--lib")},
    {"--no-target-lib", "", "", set<&S::linksTargetLibrary>(false)},
    {"-u --force-import", "SYMBOL", "import this symbol", toLinker("-u")},
    {"--start-addr", "ADDRESS", "", toLinker("-S")},
    {"-m --mapfile", "FILE", "write a map", toLinker("-m")},
    {"-vm", "", "", toLinker("-vm")},
    {"-Ln", "FILE", "write labels for VICE", toLinker("-Ln")},
    {"--warn-align-waste", "", "", toLinker("--warn-align-waste")},
    {"--module", "", "", set<&S::linksModule>(true)},
    {"--module-id", "N", "", toLinker("--module-id")},

    // For converting modules, such as drivers.
    {"--o65-model", "NAME", "", toConverter("--o65-model")},
    {"--code-label", "NAME", "", toConverter("--code-label")},
    {"--data-label", "NAME", "", toConverter("--data-label")},
    {"--bss-label", "NAME", "", toConverter("--bss-label")},
    {"--zeropage-label", "NAME", "", toConverter("--zeropage-label")},
    {"--zeropage-name", "SEGMENT", "", toConverter("--zeropage-name")},

    section("Questions"),
    {"-h --help", "", "show this text", ask(Query::Help)},
    {"-V --version", "", "show the version", ask(Query::Version)},
    {"--list-targets", "", "list the machines", ask(Query::Targets)},
    {"--list-passes --list-opt-steps", "", "list the passes", ask(Query::Passes)},
    {"--list-warnings", "", "list the warnings", ask(Query::Warnings)},
    {"--print-target-path", "", "", ask(Query::TargetPath)},

    // Accepted for cc65's sake.
    {"-Wc --cc-args", "OPTIONS", "", ignore},
    {"-mm --memory-model", "NAME", "", [](S&, Value name) { choose(name, {"near"}); }},
    {"-r --register-vars -T --add-source --check-stack --local-strings --inline-stdfuncs "
     "--eagerly-inline-funcs --debug-opt-output --no-utf8", "", "", ignore},
    {"--codesize --register-space", "N", "", [](S&, Value size) { number(size); }},
    {"--enable-opt --disable-opt --debug-opt --debug-tables", "NAME", "", ignore},
  };
  // clang-format on
}

/// Such as `-t, --target NAME`.
std::string synopsisOf(const Option& option) {
  return fmt::format("  {}{}{}", fmt::join(split(option.names, " "), ", "),
                     option.needsValue() ? " " : "", option.value);
}

std::string undescribedNames() {
  constexpr std::size_t width = 96;
  std::string text;
  for (const Option& option : optionTable())
    for (const std::string& name : split(option.help.empty() ? option.names : "", " ")) {
      const bool isFull = text.empty() || text.size() - text.rfind('\n') + name.size() > width;
      text += (isFull ? "\n  " : " ") + name;
    }
  return text;
}

} // namespace

std::span<const Option> optionTable() {
  static const std::vector<Option> table = makeTable();
  return table;
}

std::string helpText() {
  constexpr std::size_t column = 32;
  std::string text = "Usage: brisk65 [options] file... [-- program arguments]\n"
                     "       brisk65 [options] --wrap command...\n";
  for (const Option& option : optionTable()) {
    if (option.help.empty())
      continue;
    const std::string synopsis = synopsisOf(option);
    if (option.names.empty())
      text += fmt::format("\n{}:\n", option.help);
    else if (synopsis.size() < column)
      text += fmt::format("{:{}}{}\n", synopsis, column, option.help);
    else
      text += fmt::format("{}\n{:{}}{}\n", synopsis, "", column, option.help);
  }
  return fmt::format("{}\nAlso, as in cl65 and cc65:{}\n", text, undescribedNames());
}

std::string_view spellingOf(Level level) { return levelSpellings[static_cast<int>(level)]; }

} // namespace brisk
