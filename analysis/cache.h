/// Analyses that outlast the pass which asked for them. Most passes change nothing in most
/// functions, so the next can use the same answers.
///
/// No pass says what it keeps valid. Each request checks the code against its fingerprint, and
/// starts afresh if anything differs.
#pragma once

#include "analysis/fingerprint.h"

#include <memory>

namespace brisk {

class FunctionAnalyses;
class ProgramFacts;

class AnalysisCache {
public:
  /// Of the function as it is now. A pass that goes on to change the function may keep them for as
  /// long as each analysis allows.
  std::shared_ptr<FunctionAnalyses> of(const Function& function);
  /// Of the module as it is now. They last until it has changed and they are asked for again.
  ProgramFacts& factsOf(const Module& module);

private:
  template <class Result>
  struct Entry {
    Fingerprint fingerprint{};
    /// Tells the code from a copy that has taken its place, to which no analysis points.
    std::size_t creations = 0;
    std::shared_ptr<Result> result;

    template <class Code>
    const std::shared_ptr<Result>& renewedFor(const Code& code);
  };

  SideTable<Global, Entry<FunctionAnalyses>> functions_;
  Entry<ProgramFacts> program_;
};

} // namespace brisk
