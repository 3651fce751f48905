/// How often each function is called: block frequencies, carried down the call graph.
#pragma once

#include "analysis/cache.h"

namespace brisk {

/// A guess at the calls of an interrupt handler in one run of the program.
inline constexpr double usualHandlerCalls = 200;

/// Calls of each defined function in one run of the program.
SideTable<Global, double> estimateCallCounts(const Module& module, const ProgramFacts& facts,
                                             AnalysisCache& analyses,
                                             double handlerCalls = usualHandlerCalls);

} // namespace brisk
