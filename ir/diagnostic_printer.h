/// Shows diagnostics as `file:line:column: error: ...`, with the source line, the includes that
/// led to it and the macros that produced it. It also applies the user's `-W` switches.
#pragma once

#include "ir/diagnostics.h"

#include <map>
#include <set>

namespace brisk {

struct DiagnosticOptions {
  bool colour = false;
  bool showsRemarks = false;
  bool showsWarnings = true;
  bool warningsAreErrors = false;
  std::set<std::string, std::less<>> disabledWarnings;
  /// Exceptions to `warningsAreErrors`: whether the warning of that name is an error.
  std::map<std::string, bool, std::less<>> isErrorByName;
};

class DiagnosticPrinter {
public:
  /// Later errors are mostly echoes of earlier ones, so they are counted but not shown.
  static constexpr unsigned maxErrorsShown = 20;

  explicit DiagnosticPrinter(const Sources& sources) : sources_(&sources) {}

  /// Leaves out what an earlier call has shown, as when two files include one header.
  std::string render(const Diagnostics& diagnostics, const DiagnosticOptions& options);
  /// Warnings that the options made errors are included.
  [[nodiscard]] unsigned errorCount() const { return errorCount_; }

private:
  const Sources* sources_;
  std::set<std::string> shown_;
  unsigned errorCount_ = 0;
};

} // namespace brisk
