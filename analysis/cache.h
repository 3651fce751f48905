/// Analyses that outlast the pass which asked for them. Most passes change nothing in most
/// functions, so the next can use the same answers.
///
/// No pass says what it keeps valid. Each request checks the code's revision, and starts afresh
/// after any edit.
#pragma once

#include "ir/module.h"

#include <memory>
#include <optional>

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
  /// What `brisk::sizeOf` gives, measuring only the functions that have changed.
  long sizeOf(const Module& module);

  std::optional<unsigned> stepLimit; ///< In place of the whole-program solver's own.

private:
  template <class Result>
  struct Entry {
    std::uint64_t revision = 0;
    std::shared_ptr<Result> result;

    const std::shared_ptr<Result>& at(std::uint64_t now, const auto&... arguments) {
      if (result == nullptr || now != revision) {
        // Freed first, so that the new can have its memory.
        *this = {now};
        result = std::make_shared<Result>(arguments...);
      }
      return result;
    }
  };

  struct Size {
    std::uint64_t revision = 0;
    long bytes = 0;
  };

  SideTable<Global, Size> sizes_;
  SideTable<Global, Entry<FunctionAnalyses>> functions_;
  Entry<ProgramFacts> program_;
};

} // namespace brisk
