/// Optimised IR in, ca65 assembly out.
#pragma once

#include "backend/page_gaps.h"
#include "transform/pass.h"

#include <string>
#include <vector>

namespace brisk {

struct ZeroPageRange {
  unsigned first, count;
};

struct Target {
  std::string cpu = "6502";        ///< As ca65 names it. Inline assembly may use all that it has.
  std::string stackPointer = "sp"; ///< `c_sp` in cc65's git head.
  /// Bytes that the linker config leaves free in the ZEROPAGE segment.
  unsigned freeZeroPage = 0;
  /// Further bytes, outside the config, that the program may use as they are.
  std::vector<ZeroPageRange> grantedZeroPage;
  std::string zeroPageSegment = "ZEROPAGE"; ///< Where `freeZeroPage` is.
  /// RAM that generated code may take for speed, beyond what the program's own data needs.
  unsigned spareRam = 0;
  /// Whether the CODE segment is sure to run in RAM, so that code may change its own operands.
  bool isCodeWritable = false;
  /// Whether the processor has the 65SC02's instructions, as all but the first 6502s do.
  bool isCmos = false;
  /// Whether the module holds all the program's C, rather than one file of it.
  bool isWholeProgram = true;
  /// Whether foreign code may abandon calls, as `longjmp` does, or switch between stacks.
  bool mayChangeStacks = false;
  /// Whether to write `.dbg` lines, from which ld65 makes its debug file.
  bool debugInfo = false;
};

/// Lowers the module in place, so it is of no further use. Empty after an error.
Assembly generateAssembly(Module& module, const Target& target, PassContext& context);

} // namespace brisk
