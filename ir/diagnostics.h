/// Messages for the user. Reporting never stops compilation, so one run shows several errors;
/// each stage asks `hasErrors` before handing on its result.
#pragma once

#include "ir/source.h"

#include <fmt/core.h>

#include <deque>
#include <stdexcept>
#include <string>
#include <vector>

namespace brisk {

enum class Severity : std::uint8_t { Remark, Warning, Error };

struct Diagnostic {
  struct Note {
    SourceLocation where;
    std::string message;
  };

  Severity severity;
  std::string name; ///< What a `-W` switch calls a warning; empty otherwise.
  SourceLocation where;
  std::string message;
  std::vector<Note> notes;
  /// Underlined beside the caret, as an operator's operands are. Only those on its line are shown.
  std::vector<SourceLocation> ranges;

  template <class... Args>
  Diagnostic& note(SourceLocation place, fmt::format_string<Args...> text, Args&&... args) {
    notes.push_back({place, fmt::format(text, std::forward<Args>(args)...)});
    return *this;
  }
};

class Diagnostics {
public:
  template <class... Args>
  Diagnostic& error(SourceLocation where, fmt::format_string<Args...> text, Args&&... args) {
    return report({Severity::Error, {}, where, fmt::format(text, std::forward<Args>(args)...)});
  }
  template <class... Args>
  Diagnostic& warning(std::string name, SourceLocation where, fmt::format_string<Args...> text,
                      Args&&... args) {
    return report({Severity::Warning, std::move(name), where,
                   fmt::format(text, std::forward<Args>(args)...)});
  }
  /// Says what was optimised, or what stood in the way. Shown under `--remarks`.
  template <class... Args>
  Diagnostic& remark(SourceLocation where, fmt::format_string<Args...> text, Args&&... args) {
    return report({Severity::Remark, {}, where, fmt::format(text, std::forward<Args>(args)...)});
  }

  [[nodiscard]] bool hasErrors() const { return errorCount_ != 0; }
  [[nodiscard]] unsigned errorCount() const { return errorCount_; }
  [[nodiscard]] const std::deque<Diagnostic>& all() const { return reported_; }

private:
  Diagnostic& report(Diagnostic diagnostic) {
    errorCount_ += diagnostic.severity == Severity::Error ? 1 : 0;
    return reported_.emplace_back(std::move(diagnostic));
  }

  std::deque<Diagnostic> reported_;
  unsigned errorCount_ = 0;
};

/// A fault in the compiler rather than in its input.
struct InternalError : std::logic_error {
  using std::logic_error::logic_error;
};

} // namespace brisk
