/// The optimiser's entry points. pipeline.cpp names every pass and gives the order they run in.
#pragma once

#include "transform/pass.h"

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace brisk {

struct PipelineOptions {
  /// Passes to run in place of the level's schedule.
  std::optional<std::vector<std::string>> passes;
  std::vector<std::string> skipped;
  /// Whether to check the IR after each pass that changes it.
  bool verify = false;
  /// The bytes that the program may grow by, in place of the level's own allowance.
  std::optional<long> growthLimit;
  /// Called after each pass that changes the module.
  std::function<void(std::string_view pass, const Module&)> afterPass;
};

struct PassTime {
  std::string_view pass;
  double seconds = 0;
  unsigned runs = 0;    ///< Over a function or the module.
  unsigned changes = 0; ///< The runs that changed something.
};

/// What `PipelineOptions` may name.
std::vector<std::string_view> passNames();

/// Returns the cost of each pass that ran. A fault in one becomes an `InternalError` that names it.
std::vector<PassTime> optimise(Module& module, PassContext& context,
                               const PipelineOptions& options = {});

/// Tidies up after a rewrite: folds, numbers values, and drops dead code and needless blocks.
/// It compacts the function, so no pointer into it and no side table survives.
Changed cleanUp(Function& function, PassContext& context);
/// The same once the schedule has run. It then puts back the order that suits the back end, which
/// tidying undoes.
Changed cleanUpLate(Function& function, PassContext& context);

} // namespace brisk
