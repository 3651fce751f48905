/// The analyses of one function, each built on the earlier ones when it is first asked for. Ask
/// for those that you need before changing the function.
#pragma once

#include "analysis/frequency.h"
#include "analysis/ranges.h"

#include <memory>
#include <optional>

namespace brisk {

class FunctionAnalyses {
public:
  explicit FunctionAnalyses(const Function& function);
  ~FunctionAnalyses();

  [[nodiscard]] const Dominators& dominators() const { return dominators_; }
  const Loops& loops();
  const Ranges& ranges();
  scev::Evolution& evolution();
  const BlockFrequencies& frequencies();

private:
  const Function& function_;
  Dominators dominators_;
  std::optional<Loops> loops_;
  std::optional<Ranges> ranges_;
  std::unique_ptr<scev::Evolution> evolution_;
  std::optional<BlockFrequencies> frequencies_;
};

} // namespace brisk
