/// The values that each integer or pointer of a function can take: an interval and known bits.
/// The analysis is sparse, conditional and optimistic, so it also finds every integer constant.
/// Its answers stay true under edits that keep the value of each instruction.
#pragma once

#include "analysis/dominators.h"
#include "analysis/range.h"

#include <functional>
#include <memory>

namespace brisk {

class Ranges {
public:
  /// What is known from elsewhere about an argument or an instruction. It is asked once for each
  /// that is reached.
  using Given = std::function<std::optional<Range>(const Value*)>;

  /// `dominators` must outlive the analysis.
  Ranges(const Function& function, const Dominators& dominators, const Given& given = {});
  ~Ranges();

  /// Holds wherever the value is available. A value newer than the analysis gets a full range.
  [[nodiscard]] Range of(const Value* value) const;
  /// Holds inside `block`, given the branches that lead there.
  [[nodiscard]] Range at(const Value* value, const Block* block) const;
  /// Holds when `from` goes on to `to`.
  [[nodiscard]] Range onEdge(const Value* value, const Block* from, const Block* to) const;
  /// False when no run can get there. The ranges of what such a block computes are empty.
  [[nodiscard]] bool isReached(const Block* block) const;
  [[nodiscard]] bool isTaken(const Block* from, const Block* to) const;

private:
  struct Solution;
  std::unique_ptr<Solution> solution_;
};

} // namespace brisk
