/// What a pass is given and what it reports. A pass is a plain function, listed in
/// transform/pipeline.cpp; it asks its context for the analyses that it needs.
#pragma once

#include "analysis/cache.h"
#include "ir/diagnostics.h"
#include "ir/module.h"

#include <map>
#include <string>

namespace brisk {

enum class Level : std::uint8_t { O0, O2, O3, Oz };

enum class Changed : bool { No, Yes };

inline Changed& operator|=(Changed& sum, Changed more) {
  return sum = more == Changed::Yes ? more : sum;
}

struct PassContext {
  Level level;
  Diagnostics& diagnostics;
  std::map<std::string, long> counters; ///< Shown by `--stats`.
  /// The bytes that inlining, unrolling, cloning and tables may still add to the program.
  long growthBudget = 0;
  /// Estimated calls of each function in a run, as of the last `count-calls`.
  SideTable<Global, double> callCounts{1};
  /// Estimated cycles of a run, likewise.
  double programCycles = 0;
  /// Set once loops have their final indices, whose steps and addresses must then stay put.
  bool hasChosenSteps = false;
  AnalysisCache analyses;

  void count(const std::string& event, long times = 1) { counters[event] += times; }
};

} // namespace brisk
