#include "analysis/function_analyses.h"

#include "analysis/scev/evolution.h"

namespace brisk {

FunctionAnalyses::FunctionAnalyses(const Function& function)
    : function_(function), dominators_(function) {}

FunctionAnalyses::~FunctionAnalyses() = default;

const Loops& FunctionAnalyses::loops() { return loops_ ? *loops_ : loops_.emplace(dominators_); }

const Ranges& FunctionAnalyses::ranges() {
  return ranges_ ? *ranges_ : ranges_.emplace(function_, dominators_);
}

scev::Evolution& FunctionAnalyses::evolution() {
  if (!evolution_)
    evolution_ = std::make_unique<scev::Evolution>(dominators_, loops(), &ranges());
  return *evolution_;
}

const BlockFrequencies& FunctionAnalyses::frequencies() {
  if (frequencies_)
    return *frequencies_;
  if (!loops().all().empty())
    return frequencies_.emplace(dominators_, loops(), evolution());
  // With no trips to count, the ranges would go unused.
  scev::Evolution plain(dominators_, loops());
  return frequencies_.emplace(dominators_, loops(), plain);
}

} // namespace brisk
