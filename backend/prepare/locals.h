/// Questions about the locals that the optimiser has left in memory.
#pragma once

#include "ir/function.h"

namespace brisk::codegen {

/// Whether it is a local that is only loaded and stored by name, and not as volatile.
bool isUnaddressed(const Value& pointer);
/// Whether it is such a local, with a single store.
bool isStoredOnce(const Value& pointer);
/// The store that gives a local of the same size its first value from the argument, or null.
Instruction* homingStoreOf(const Argument& argument);
/// The stores with which the function starts, if they put every argument where cc65 would push it
/// in an `onstack` local that ends a frame of that size. Otherwise none.
std::vector<const Instruction*> storesIntoFrame(const Function& function, unsigned frameSize);

} // namespace brisk::codegen
