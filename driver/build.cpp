#include "driver/build.h"

#include "driver/assembler.h"
#include "driver/compilation.h"
#include "driver/error.h"
#include "driver/inspect.h"
#include "driver/link/link_step.h"
#include "driver/words.h"

#include <algorithm>
#include <filesystem>

namespace brisk {
namespace {

enum class InputKind : std::uint8_t { Source, Assembly, Resource, Module, Linkable };

InputKind kindOf(const Input& input) {
  using enum InputKind;
  static constexpr std::pair<InputKind, std::string_view> extensions[] = {
      {Source, ".c .i .ir"},
      {Assembly, ".s .asm .a65"},
      {Resource, ".grc"},
      {Module, ".o65 .emd .joy .mou .ser .tgi"},
      {Linkable, ".o .obj .lib .a"}};
  if (input.settings.role == Role::Cc65)
    return Source;
  const std::string extension = lowered(std::filesystem::path(input.path).extension().string());
  for (const auto& [kind, list] : extensions)
    if (std::ranges::contains(split(list, " "), extension))
      return kind;
  throw DriverError("cannot tell from its extension what kind of file '{}' is", input.path);
}

class Builder {
public:
  Builder(const Invocation& invocation, Session& session)
      : invocation_(invocation), settings_(invocation.settings), session_(session) {}

  int run(const std::string& program) {
    if (settings_.stage == Stage::Link)
      checkOutput(program);
    // One bad file does not hide the errors in the next.
    bool hasFailed = false;
    for (const Input& input : invocation_.inputs) {
      try {
        process(input);
      } catch (const AlreadyReported&) {
        hasFailed = true;
      }
    }
    if (hasFailed)
      throw AlreadyReported();
    return settings_.stage == Stage::Link ? link(program) : status_;
  }

private:
  void checkOutput(const std::string& path) {
    std::error_code ignored;
    for (const Input& input : invocation_.inputs)
      if (std::filesystem::equivalent(path, input.path, ignored))
        throw DriverError("the output would overwrite the input '{}'", input.path);
    if (path != "-" && !outputs_.insert(path).second)
      throw DriverError("more than one file would be written to '{}'", path);
  }

  /// Debian's cl65 leaves each object beside its source, and makefiles remove or reuse them.
  [[nodiscard]] bool leavesObjects() const {
    return settings_.role == Role::Cl65 && settings_.stage == Stage::Link &&
           !settings_.inspects() && session_.toolchain.flavour() == Flavour::Debian;
  }

  /// Where the input's file of that stage goes: a temporary place unless the stage is the last.
  std::string productOf(const Input& input, Stage stage, std::string_view extension) {
    std::string usual = withExtension(input.path, extension);
    if (stage == Stage::Assemble && leavesObjects()) {
      checkOutput(usual);
      return usual;
    }
    if (stage != settings_.stage)
      return session_.scratch().newPath(usual);
    const bool isShown = stage == Stage::Preprocess && settings_.role == Role::Brisk65;
    std::string path = !input.settings.output.empty() ? input.settings.output
                       : isShown                      ? "-"
                                                      : usual;
    checkOutput(path);
    return path;
  }

  void process(const Input& input) {
    switch (kindOf(input)) {
    case InputKind::Source: return processSource(input);
    case InputKind::Assembly: return processAssembly(input, input.path);
    case InputKind::Resource:
      return convert(input, "grc65", {"-t", std::string(input.settings.code.platform->name), "-s"});
    case InputKind::Module:
      return convert(input, "co65", input.settings.converterArguments + Command{"-o"});
    case InputKind::Linkable: linkOperands_.push_back(input.path);
    }
  }

  void processSource(const Input& input) {
    if (settings_.stage == Stage::Preprocess) {
      const std::string path = productOf(input, Stage::Preprocess, ".i");
      return writeOutput(path, preprocessToText(input, path, session_));
    }
    if (settings_.stage == Stage::Link) {
      const std::string& object =
          linkOperands_.emplace_back(productOf(input, Stage::Assemble, ".o"));
      Unit unit = loadUnit(input, withExtension(input.path, ".o"), session_);
      if (leavesObjects())
        fmt::print(stderr, "{}",
                   assembleText(compileApart(unit, session_), object, input.settings, session_));
      else
        sources_.emplace(object, std::move(unit));
      return;
    }
    if (settings_.inspects()) {
      status_ = inspect(loadUnit(input, input.path, session_).take(), input.settings,
                        invocation_.programArguments, session_);
      return;
    }
    const bool stopsAtAssembly = settings_.stage == Stage::Compile;
    const std::string path = productOf(input, settings_.stage, stopsAtAssembly ? ".s" : ".o");
    Unit unit = loadUnit(input, path, session_);
    const std::string assembly = compileApart(unit, session_);
    if (stopsAtAssembly)
      writeOutput(path, assembly);
    else
      fmt::print(stderr, "{}", assembleText(assembly, path, input.settings, session_));
  }

  void processAssembly(const Input& input, const std::string& source) {
    if (settings_.stage < Stage::Assemble)
      return;
    Settings settings = input.settings;
    if (const std::string& file = settings.dependencies.file; !file.empty())
      settings.assemblerArguments += {"--create-dep", file};
    if (const std::string& file = settings.dependencies.fullFile; !file.empty())
      settings.assemblerArguments += {"--create-full-dep", file};
    assemble(source, linkOperands_.emplace_back(productOf(input, Stage::Assemble, ".o")), settings,
             session_);
  }

  /// Runs a tool that makes assembly. The last of its arguments introduces that file's name.
  void convert(const Input& input, const std::string& tool, Command arguments) {
    if (settings_.stage == Stage::Preprocess)
      return;
    const std::string source = productOf(input, Stage::Compile, ".s");
    session_.runTool(tool, arguments += {source, input.path});
    processAssembly(input, source);
  }

  [[nodiscard]] Command linkerArguments(const std::string& program) const {
    const std::string platform(settings_.code.platform->name);
    if (settings_.linksModule && !settings_.linkerConfig.empty())
      throw DriverError("'-C' and '--module' cannot be used together");
    Command arguments = settings_.linkerArguments;
    arguments += {"-o", program};
    if (settings_.linkerConfig.empty())
      arguments += {"-t", settings_.linksModule ? "module" : platform};
    else
      arguments += {"-C", settings_.linkerConfig};
    arguments += linkOperands_;
    if (settings_.linksTargetLibrary)
      arguments.push_back(platform + ".lib");
    return arguments;
  }

  int link(const std::string& output) {
    Program program(parseLinkCommand(linkerArguments(output), session_.toolchain),
                    std::move(sources_), settings_, session_);
    return finishProgram(program, invocation_.programArguments, session_);
  }

  const Invocation& invocation_;
  const Settings& settings_;
  Session& session_;
  Command linkOperands_;
  SourceUnits sources_;
  std::set<std::string> outputs_;
  int status_ = 0;
};

} // namespace

int finishProgram(Program& program, const Command& programArguments, Session& session) {
  const Settings& settings = program.settings();
  if (!settings.inspects() && settings.emit == Emit::Usual) {
    linkProgram(program, session);
    return 0;
  }
  const std::string output = settings.output.empty() ? "-" : settings.output;
  if (!settings.optimisesAtLink) {
    const std::string assembly = settings.inspects() ? "" : program.assemblyApart();
    if (assembly.empty())
      throw DriverError("'--no-whole-program' leaves no single program to work on; give each C "
                        "file to '-S' instead");
    writeOutput(output, assembly);
    return 0;
  }
  if (!program.hasIr())
    throw DriverError(
        "there is no IR to work on: no input is C, IR or an object that carries some");
  if (settings.inspects())
    return inspect(program.linkModules(), settings, programArguments, session);
  writeOutput(output, programAssembly(program, session));
  return 0;
}

int build(const Invocation& invocation, const std::string& program, Session& session) {
  return Builder(invocation, session).run(program);
}

std::string defaultProgramName(const Invocation& invocation) {
  return withExtension(invocation.inputs.front().path,
                       invocation.settings.linksModule ? ".o65" : "");
}

} // namespace brisk
