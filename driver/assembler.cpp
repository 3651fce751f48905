#include "driver/assembler.h"

#include "backend/output/origin_mark.h"
#include "driver/cc65/object_file.h"
#include "driver/error.h"
#include "driver/words.h"

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <regex>

namespace brisk {
namespace {

Command assemblerArguments(const std::string& source, const std::string& object,
                           const Settings& settings) {
  Command arguments{"-t", std::string(settings.code.platform->name)};
  if (settings.code.debugInfo)
    arguments.emplace_back("-g");
  return arguments + settings.assemblerArguments + Command{"-o", object, source};
}

/// The place in the C that a line is marked with, and its column.
std::optional<std::pair<SourceLine, std::uint16_t>> markOf(std::string_view line) {
  static const std::regex form(R"((.+):(\d{1,9}):(\d{1,5}))");
  const std::size_t mark = line.rfind(codegen::originMark);
  if (mark == std::string_view::npos)
    return std::nullopt;
  const std::string place(line.substr(mark + codegen::originMark.size()));
  std::smatch parts;
  if (!std::regex_match(place, parts, form))
    return std::nullopt;
  return std::pair(SourceLine{parts[1], static_cast<unsigned>(std::stoul(parts[2]))},
                   std::stoul(parts[3]));
}

/// By symbol, the C that needs each import.
std::map<std::string, SourceLine> usesOfImports(std::string_view text) {
  std::map<std::string, SourceLine> uses;
  for (const auto piece : std::views::split(text, '\n')) {
    const std::string_view line(piece);
    const auto mark = markOf(line);
    if (!mark)
      continue;
    if (const auto words = split(line, " "); words[0].starts_with(".import"))
      uses[words[1]] = mark->first;
  }
  return uses;
}

/// The place in the C of a line of inline assembly. Unknown for a line with no mark.
SourceLocation originOf(std::string_view line, Sources& sources) {
  const auto mark = markOf(line);
  if (!mark)
    return {};
  const auto& [file, number] = mark->first;
  std::error_code ignored;
  return {sources.add(file, std::filesystem::is_regular_file(file, ignored) ? readInput(file) : ""),
          number, mark->second};
}

/// Neighbouring statements are one piece of assembly, which has the place of the first. Finds the
/// one that holds `code`, unless a format specifier or a macro hides it.
SourceLocation narrowed(SourceLocation first, std::string_view code, const Sources& sources) {
  const auto lineCount = std::ranges::count(sources.text(first.file), '\n') + 1;
  for (SourceLocation place = first; place.line <= lineCount; ++place.line)
    if (const std::size_t at = sources.line(place).find(code); at != std::string_view::npos)
      return {place.file, place.line, static_cast<std::uint16_t>(at + 1),
              static_cast<std::uint16_t>(code.size())};
  return first;
}

/// Tells ca65's errors about `source`, which the user never sees, by the C or the line at fault.
/// Its other messages are shown as they are.
Diagnostics restate(std::string_view messages, const std::string& source, std::string_view text,
                    Sources& sources) {
  // Versions of ca65 write the line's number as `(12)` or as `:12`.
  const std::regex form(R"([(:](\d{1,9})\)?: Error: (.*))");
  Diagnostics diagnostics;
  for (const std::string& message : split(messages, "\n")) {
    const std::string rest = message.starts_with(source) ? message.substr(source.size()) : "";
    std::smatch parts;
    if (!std::regex_match(rest, parts, form)) {
      fmt::print(stderr, "{}\n", message);
      continue;
    }
    auto lines =
        std::views::split(text, '\n') | std::views::drop(std::max(std::stol(parts[1]), 1L) - 1);
    const std::string_view line = lines.empty() ? "" : std::string_view(lines.front());
    const SourceLocation origin = originOf(line, sources);
    std::string_view code = line.substr(0, line.rfind(codegen::originMark));
    code.remove_prefix(std::min(code.find_first_not_of(" \t"), code.size()));
    if (origin.isKnown())
      diagnostics.error(narrowed(origin, code, sources), "in inline assembly '{}': {}", code,
                        parts.str(2));
    else
      diagnostics.error({}, "in the generated line '{}': {}", code, parts.str(2));
  }
  return diagnostics;
}

} // namespace

void assemble(const std::string& source, const std::string& object, const Settings& settings,
              Session& session) {
  session.runTool("ca65", assemblerArguments(source, object, settings));
}

std::string assembleText(std::string_view text, const std::string& object, const Settings& settings,
                         Session& session) {
  const std::string source = session.scratch().newPath(withExtension(object, ".s"));
  const std::string log = session.scratch().newPath("ca65.log");
  writeOutput(source, text);
  const int status =
      session.tryTool("ca65", assemblerArguments(source, object, settings), {.errors = log});
  if (status == 0) {
    // ld65 would otherwise blame `source`, which is soon gone.
    if (std::error_code ignored; std::filesystem::is_regular_file(object, ignored))
      writeOutput(object, ObjectFile(object, readInput(object)).withUses(usesOfImports(text)));
    return readInput(log);
  }
  Diagnostics diagnostics = restate(readInput(log), source, text, session.context.sources);
  if (std::ranges::none_of(diagnostics.all(), &SourceLocation::isKnown, &Diagnostic::where))
    diagnostics.error({}, "the generated code does not assemble (--emit=asm shows it); unless "
                          "inline assembly is at fault, this is a bug in brisk65");
  session.report(diagnostics, settings);
  return {};
}

} // namespace brisk
