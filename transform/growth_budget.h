/// How large the program may become. What is left is measured afresh after each pass, so a pass
/// that shrinks the program leaves more for the next, and errors in forecasts do not add up.
#pragma once

#include "transform/pass.h"

#include <optional>

namespace brisk {

class GrowthBudget {
public:
  /// `module` has been tidied but not yet grown, and `plainSize` is what its code came to as the
  /// front end left it. `granted` replaces the level's own allowance.
  GrowthBudget(const Module& module, PassContext& context, long plainSize,
               std::optional<long> granted);

  /// In bytes; never negative.
  [[nodiscard]] long remaining() const;

private:
  const Module& module_;
  AnalysisCache& analyses_;
  std::optional<long> limit_; ///< On code and initialised data. None when nothing may grow.
};

} // namespace brisk
