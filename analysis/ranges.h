/// The values that each integer or pointer of a function can take: an interval and known bits.
#pragma once

#include "analysis/dominators.h"
#include "analysis/range.h"

#include <memory>

namespace brisk {

class Ranges {
public:
  Ranges(const Function& function, const Dominators& dominators);
  ~Ranges();

  /// Holds wherever the value is available. A value newer than the analysis gets a full range.
  [[nodiscard]] Range of(const Value* value) const;
  /// Holds inside `block`, given the branches that lead there.
  [[nodiscard]] Range at(const Value* value, const Block* block) const;

private:
  struct Solution;
  std::unique_ptr<Solution> solution_;
};

} // namespace brisk
