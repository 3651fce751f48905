/// An ld65 command line, taken apart so that its operands can be read and exchanged.
#pragma once

#include "driver/cc65/linker_config.h"
#include "driver/cc65/toolchain.h"
#include "driver/system/process.h"

namespace brisk {

struct LinkCommand {
  /// An object or a library.
  struct Operand {
    std::string path;   ///< As found by ld65's search, or as given when that finds nothing.
    unsigned group = 0; ///< Libraries with the same non-zero number are searched together.
  };

  Command options;
  std::vector<Operand> operands;

  std::string labelFile; ///< Of `-Ln`, which is not among the options. Empty for none.

  // What the options say.
  std::string output = "a.out";
  std::string config; ///< A path. Empty when there is none, or it cannot be found.
  std::vector<std::string> forcedImports;
  SymbolValues definitions;
  /// Whether a label file or a debug file is asked for.
  bool listsSymbols = false;

  [[nodiscard]] Command arguments() const;
};

LinkCommand parseLinkCommand(const Command& arguments, const Toolchain& toolchain);

} // namespace brisk
