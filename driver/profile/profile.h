/// Where a program's cycles go, by function and by line of C.
#pragma once

#include "backend/core/simulator.h"
#include "driver/profile/debug_info.h"

#include <map>

namespace brisk {

/// What one run did at each address.
struct Trace {
  struct Counts {
    std::uint64_t cycles = 0, runs = 0, calls = 0;
    /// The zero page bytes that the instruction names.
    std::uint8_t zeroPageAddress = 0, zeroPageSize = 0;
  };

  std::vector<Counts> byAddress{Core::memorySize};
  /// How often a `jmp` went to the first address from the second.
  std::map<std::uint16_t, std::map<std::uint16_t, std::uint64_t>> jumps;
  std::uint64_t cycles = 0;
};

/// Runs the program until it exits or reaches the limit.
Trace traceRun(Simulator& simulator, std::uint64_t cycleLimit);

struct FunctionProfile {
  std::string name;
  std::uint64_t cycles = 0; ///< Its callees' aside.
  std::uint64_t calls = 0;
  unsigned bytes = 0, zeroPageBytes = 0;
};

struct LineKey {
  std::string file;
  unsigned number = 0;

  auto operator<=>(const LineKey&) const = default;
};

struct InstructionProfile {
  unsigned address = 0;
  LineKey assembly;
  std::uint64_t cycles = 0, runs = 0;
};

struct LineProfile {
  std::uint64_t cycles = 0;
  unsigned bytes = 0;
  std::vector<InstructionProfile> instructions; ///< In order of address.
};

struct RunProfile {
  std::uint64_t cycles = 0;
  std::vector<FunctionProfile> functions; ///< Those that ran, the hottest first.
  std::map<LineKey, LineProfile> lines;

  [[nodiscard]] double percentOf(std::uint64_t part) const {
    return cycles == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(cycles);
  }
  /// At most `count` of the lines that ran.
  [[nodiscard]] std::vector<LineKey> hottestLines(std::size_t count) const;
};

RunProfile attribute(const Trace& trace, const DebugInfo& info);

} // namespace brisk
