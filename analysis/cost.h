/// What IR is likely to cost on the 6502, before the back end has chosen any instruction.
/// The figures are averages: they steer trades of bytes for cycles, and decide nothing else.
#pragma once

#include "ir/module.h"

namespace brisk {

struct Cost {
  long bytes = 0;
  long cycles = 0; ///< For one execution.

  Cost& operator+=(const Cost& more) {
    bytes += more.bytes;
    cycles += more.cycles;
    return *this;
  }
  friend Cost operator+(Cost a, const Cost& b) { return a += b; }
  friend Cost operator*(const Cost& a, long times) { return {a.bytes * times, a.cycles * times}; }
};

/// A call's cost is that of making it and returning, without the callee's work.
Cost costOf(const Instruction& instruction);
Cost costOf(const Block& block);

/// In bytes of code.
long sizeOf(const Function& function);
long sizeOf(const Module& module);

} // namespace brisk
