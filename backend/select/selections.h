/// Selections that outlast one round of the back end. A round that runs out of zero page or stack
/// is followed by another, in which most functions pose the same problem as before.
///
/// Symbols are numbered afresh in each round, so problems are compared, and their solutions kept,
/// with the symbols numbered in order of their first use in the function.
#pragma once

#include "backend/select/select.h"

namespace brisk::codegen {

class Selections {
public:
  /// As `selectInstructions`. The program may differ between calls only in what a round builds.
  Selection select(const Program& program, const Function& source, ByteFunction& function,
                   const Liveness& liveness);

private:
  /// All that the search reads of a round.
  struct Problem {
    ByteFunction function;
    std::vector<Symbol> symbols;
    std::vector<bool> isRecursive; ///< Of each call.

    bool operator==(const Problem&) const = default;
  };
  struct Solved {
    Problem problem;
    Selection selection;
    std::deque<ByteBlock> reordered;
  };

  std::map<const Function*, Solved> latest_;
};

} // namespace brisk::codegen
