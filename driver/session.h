/// What lasts for one run of the driver: the IR's context, the toolchain, temporary files, and
/// the record of messages and times.
#pragma once

#include "driver/cc65/toolchain.h"
#include "driver/options/settings.h"
#include "driver/statistics.h"
#include "driver/system/files.h"
#include "ir/context.h"

namespace brisk {

class Session {
public:
  explicit Session(const Settings& settings);

  /// Shows the diagnostics, and throws `AlreadyReported` when one of them is an error.
  void report(const Diagnostics& diagnostics, const Settings& settings);
  /// Tells the user of something that is neither a warning nor an error.
  void note(std::string_view message) const;

  /// Runs one of cc65's tools, and returns its exit status.
  int tryTool(const std::string& name, const Command& arguments, const Redirection& redirection);
  /// Throws `AlreadyReported` when the tool fails.
  void runTool(const std::string& name, const Command& arguments);

  /// The folder is made on first use.
  ScratchFolder& scratch() { return scratch_ ? *scratch_ : scratch_.emplace(); }
  void removeScratch() { scratch_.reset(); }

  Context context;
  const Toolchain toolchain;
  Statistics statistics;
  std::vector<Diagnostic> remarks; ///< All that were reported, shown or not.

private:
  bool showsCommands_;
  bool showsNotes_;
  DiagnosticPrinter printer_{context.sources};
  std::optional<ScratchFolder> scratch_;
};

} // namespace brisk
