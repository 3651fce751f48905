/// The text of `--print=loops` and `--print=scev`.
#pragma once

#include "ir/module.h"

#include <string>

namespace brisk {

/// Each function's loop nest, with trip counts and estimated frequencies.
std::string printLoops(const Module& module);
/// The same, with the recurrence, range and exit value of each value in a loop.
std::string printEvolutions(const Module& module);

} // namespace brisk
