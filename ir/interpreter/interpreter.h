/// Runs a module as the target would: 64 KB of bytes, 16-bit pointers, and cc65's layout of
/// variable arguments. It supplies the commoner parts of the C library itself.
#pragma once

#include "ir/module.h"

#include <iosfwd>

namespace brisk {

struct Environment {
  std::istream& input;
  std::ostream& output;
  std::ostream& errors;
  std::vector<std::string> arguments; ///< All of `argv`.
  std::uint64_t stepLimit = UINT64_MAX;
};

struct RunResult {
  /// Why the program could not go on, such as a call of assembly or a value outside its bounds.
  struct Fault {
    SourceLocation where;
    std::string message;
  };

  std::uint8_t status = 0;
  std::optional<Fault> fault;
  /// A hash of the volatile accesses and the writes to fixed addresses, in order.
  std::uint64_t trace = 0;
  std::uint64_t steps = 0;
};

/// Runs `main`. The module must be valid.
RunResult interpret(const Module& module, const Environment& environment);

} // namespace brisk
