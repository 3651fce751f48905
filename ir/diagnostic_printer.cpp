#include "ir/diagnostic_printer.h"

#include <fmt/color.h>

#include <algorithm>

namespace brisk {
namespace {

constexpr std::size_t maxBacktrace = 6;
constexpr std::size_t maxQuotedWidth = 160;
constexpr std::size_t tabWidth = 8;

struct Label {
  std::string_view text;
  fmt::terminal_color colour;
};

constexpr Label errorLabel{"error", fmt::terminal_color::red};
constexpr Label warningLabel{"warning", fmt::terminal_color::magenta};
constexpr Label remarkLabel{"remark", fmt::terminal_color::blue};
constexpr Label noteLabel{"note", fmt::terminal_color::cyan};

/// The bytes in the character that `text` starts with; 0 unless it is UTF-8 and can be shown.
std::size_t printableLength(std::string_view text) {
  const unsigned char lead = text.front();
  if (lead < 0x80)
    return lead >= ' ' && lead != 0x7F ? 1 : 0;
  const std::size_t length = lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  const auto continues = [](unsigned char byte) { return (byte & 0xC0) == 0x80; };
  const bool isWhole = length != 0 && length <= text.size() &&
                       std::ranges::all_of(text.substr(1, length - 1), continues);
  return isWhole ? length : 0;
}

/// Text as a terminal should get it: no tabs, control codes or broken UTF-8.
struct Display {
  std::string text;
  std::size_t width = 0;

  explicit Display(std::string_view raw) { append(raw); }

  void append(std::string_view raw) {
    while (!raw.empty()) {
      const std::size_t length = printableLength(raw);
      const std::string shown = length != 0 ? std::string(raw.substr(0, length))
                                : raw.front() == '\t'
                                    ? std::string(tabWidth - width % tabWidth, ' ')
                                    : fmt::format("<{:02X}>", static_cast<std::uint8_t>(raw[0]));
      text += shown;
      width += length != 0 ? 1 : shown.size();
      raw.remove_prefix(std::max<std::size_t>(length, 1));
    }
  }
};

/// Keeps both ends of a long list of lines, outermost first.
std::string abridged(std::vector<std::string> innermostFirst) {
  std::string text;
  std::ranges::reverse(innermostFirst);
  const std::size_t count = innermostFirst.size();
  for (std::size_t index = 0; index < count; ++index)
    if (index < maxBacktrace / 2 || count - index <= maxBacktrace / 2)
      text += innermostFirst[index];
    else if (index == maxBacktrace / 2)
      text += fmt::format("({} more)\n", count - maxBacktrace);
  return text;
}

class Renderer {
public:
  Renderer(const Sources& sources, bool colour) : sources_(sources), colour_(colour) {}

  [[nodiscard]] std::string heading(SourceLocation where, Label label,
                                    std::string_view message) const {
    const std::string place = where.isKnown() ? fmt::format("{}:{}:{}:", sources_.name(where.file),
                                                            where.line, where.column)
                                              : "brisk65:";
    return fmt::format(
        "{} {} {}\n", styled(place, fmt::emphasis::bold),
        styled(fmt::format("{}:", label.text), fmt::emphasis::bold | fg(label.colour)),
        Display(message).text);
  }

  [[nodiscard]] std::string quote(SourceLocation where,
                                  std::span<const SourceLocation> ranges = {}) const {
    const std::string_view line = sources_.line(where);
    if (line.empty() || where.column == 0)
      return {};
    const std::size_t start = std::min<std::size_t>(where.column - 1, line.size());
    const std::size_t from =
        line.size() > maxQuotedWidth && start > maxQuotedWidth / 2 ? start - maxQuotedWidth / 2 : 0;
    const std::size_t to = std::min(line.size(), from + maxQuotedWidth);
    const auto shownUpTo = [&](std::size_t offset) {
      Display shown(from == 0 ? "" : "...");
      shown.append(line.substr(from, std::clamp(offset, from, to) - from));
      return shown;
    };

    std::string marks;
    const auto mark = [&](std::size_t first, std::size_t end, char sign) {
      marks.resize(std::max(marks.size(), end), ' ');
      marks.replace(first, end - first, end - first, sign);
    };
    const auto underline = [&](SourceLocation range) {
      if (range.sharesLineWith(where) && range.column != 0)
        mark(shownUpTo(range.column - 1).width, shownUpTo(range.column - 1 + range.length).width,
             '~');
    };
    underline(where);
    std::ranges::for_each(ranges, underline);
    const std::size_t caret = shownUpTo(start).width;
    mark(caret, caret + 1, '^');
    marks.erase(marks.find_last_not_of(' ') + 1);
    return fmt::format("{:5} | {}{}\n      | {}\n", where.line, shownUpTo(to).text,
                       to == line.size() ? "" : "...",
                       styled(marks, fmt::emphasis::bold | fg(fmt::terminal_color::green)));
  }

  [[nodiscard]] std::string note(SourceLocation where, std::string_view message) const {
    return heading(where, noteLabel, message) + quote(where);
  }

  [[nodiscard]] std::string includes(SourceLocation where) const {
    std::vector<std::string> lines;
    while (where.isKnown() && (where = sources_.includedFrom(where.file)).isKnown())
      lines.push_back(
          fmt::format("In file included from {}:{}:\n", sources_.name(where.file), where.line));
    return abridged(std::move(lines));
  }

  [[nodiscard]] std::string macros(SourceLocation where) const {
    std::vector<std::string> notes;
    while (where.expansion != ExpansionId::None) {
      const MacroExpansion& expansion = sources_.expansion(where.expansion);
      where = expansion.spelling;
      notes.push_back(note(where, fmt::format("in the expansion of '{}'", expansion.macro)));
    }
    return abridged(std::move(notes));
  }

private:
  [[nodiscard]] std::string styled(const std::string& text, fmt::text_style style) const {
    return colour_ ? fmt::format(style, "{}", text) : text;
  }

  const Sources& sources_;
  bool colour_;
};

bool isWanted(const Diagnostic& diagnostic, const DiagnosticOptions& options) {
  if (diagnostic.severity == Severity::Warning)
    return options.showsWarnings && !options.disabledWarnings.contains(diagnostic.name);
  return diagnostic.severity == Severity::Error || options.showsRemarks;
}

bool countsAsError(const Diagnostic& diagnostic, const DiagnosticOptions& options) {
  if (diagnostic.severity != Severity::Warning)
    return diagnostic.severity == Severity::Error;
  const auto chosen = options.isErrorByName.find(diagnostic.name);
  return chosen != options.isErrorByName.end() ? chosen->second : options.warningsAreErrors;
}

} // namespace

std::string DiagnosticPrinter::render(const Diagnostics& diagnostics,
                                      const DiagnosticOptions& options) {
  const Renderer renderer(*sources_, options.colour);
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    if (!isWanted(diagnostic, options))
      continue;
    const SourceLocation where = diagnostic.where;
    const bool isRemark = diagnostic.severity == Severity::Remark;
    // The user can do nothing about the compiler's own library.
    if (isRemark && where.isKnown() && sources_->name(where.file).starts_with(builtInFolder))
      continue;
    const bool isError = countsAsError(diagnostic, options);
    const std::string heading = renderer.heading(
        where, isError ? errorLabel : (isRemark ? remarkLabel : warningLabel),
        diagnostic.message + (diagnostic.name.empty() ? "" : " [-W" + diagnostic.name + "]"));
    if (!shown_.insert(heading).second)
      continue;
    errorCount_ += isError ? 1 : 0;
    if (isError && errorCount_ == maxErrorsShown + 1)
      text += renderer.note({}, "further errors are not shown");
    if (errorCount_ > maxErrorsShown)
      continue;

    // Remarks come by the hundred, so each gets one line.
    text += isRemark ? heading
                     : renderer.includes(where) + heading +
                           renderer.quote(where, diagnostic.ranges) + renderer.macros(where);
    for (const Diagnostic::Note& note : diagnostic.notes)
      text += renderer.note(note.where, note.message);
  }
  return text;
}

} // namespace brisk
