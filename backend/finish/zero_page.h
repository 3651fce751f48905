/// Shares out zero page over the whole program, to whatever saves the most by being there.
///
/// Two slots may have one byte when they are never in use together: within a function that goes
/// by live ranges, and between functions by what is live across each call.
#pragma once

#include "backend/program.h"

namespace brisk::codegen {

/// A byte of zero page: one of cc65's scratch bytes, one in the segment, or a granted one.
struct ZeroPageByte {
  enum Source : std::uint8_t { Scratch, Segment, Granted } source;
  unsigned offset; ///< From `sreg`, from the start of our part of the segment, or from zero.
};

struct ZeroPagePlan {
  std::map<SymbolId, ZeroPageByte> addresses;
  unsigned segmentSize = 0;
  unsigned grantedCount = 0; ///< How far into the granted bytes the program reaches.
  /// Private variables that were moved here. `main` gives them their first values.
  std::vector<SymbolId> variables;
  std::vector<ZeroPageByte> reentrantBytes;
  /// By frame: how far into the scratch bytes it reaches, with all that it calls.
  std::vector<unsigned> scratchReached;
  /// The frames that found no room for what must be here, those of the stacked region first. If
  /// there are any, nothing else in the plan holds.
  std::vector<const Frame*> starved;

  [[nodiscard]] bool holds(SymbolOffset location, const Symbols& symbols) const;
};

/// cc65's `sreg`, `regsave`, `ptr1` to `ptr4` and `tmp1` to `tmp4`, which any call may change.
inline constexpr unsigned scratchSize = 18;
/// The first of them carry wide arguments and results.
inline constexpr unsigned conventionScratchSize = 6;

ZeroPagePlan planZeroPage(const Program& program);

} // namespace brisk::codegen
