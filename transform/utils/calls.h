/// Finding a function's calls, and making a call through a pointer into direct ones.
#pragma once

#include "ir/module.h"

namespace brisk {

/// The calls that name the function and fit its type.
std::vector<Instruction*> callsOf(const Function& function);

/// Replaces a call through a pointer with a block for each callee. They meet again where the call
/// was.
class CallSplitter {
public:
  CallSplitter(Instruction& call, const std::vector<Function*>& callees);

  /// The block that led to the call. It lacks the terminator that chooses among the callees.
  [[nodiscard]] Block& chooser() const { return *chooser_; }
  [[nodiscard]] Block* blockFor(const Function* callee) const { return blocks_[callee]; }

private:
  Block* chooser_;
  SideTable<Global, Block*> blocks_;
};

} // namespace brisk
