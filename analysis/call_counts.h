/// How often each function is called: block frequencies, carried down the call graph.
#pragma once

#include "analysis/cache.h"

namespace brisk {

/// Calls of each defined function in one run of the program.
SideTable<Global, double> estimateCallCounts(const Module& module, const ProgramFacts& facts,
                                             AnalysisCache& analyses);

} // namespace brisk
