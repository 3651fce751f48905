/// A 6502 whose bits are functions of a program's inputs, as binary decision diagrams. Equal
/// functions are the same diagram, so one run shows what the linked code does for every input.
#pragma once

#include "backend/core/core.h"

#include <bvec.h>

#include <map>

namespace brisk::test {

using SymbolicMemory = std::map<unsigned, bvec>;

/// One way through the code.
struct Path {
  bdd condition; ///< The inputs that take it.
  SymbolicMemory written;
};

/// Follows every way from the state of `start`, with `inputs` laid over its memory, up to a write
/// to `stopAddress`.
std::vector<Path> runSymbolically(const Core& start, SymbolicMemory inputs, unsigned stopAddress);

} // namespace brisk::test
