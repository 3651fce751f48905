#include "analysis/cache.h"

#include "analysis/function_analyses.h"
#include "analysis/program_facts.h"

namespace brisk {

namespace {

std::size_t creationsIn(const Function& function) { return function.creations(); }

std::size_t creationsIn(const Module& module) {
  std::size_t total = 0;
  for (const Function* function : module.functions())
    total += function->creations();
  return total;
}

} // namespace

template <class Result>
template <class Code>
const std::shared_ptr<Result>& AnalysisCache::Entry<Result>::renewedFor(const Code& code) {
  const Entry now{fingerprintOf(code), creationsIn(code)};
  if (result == nullptr || now.fingerprint != fingerprint || now.creations != creations) {
    *this = now;
    result = std::make_shared<Result>(code);
  }
  return result;
}

std::shared_ptr<FunctionAnalyses> AnalysisCache::of(const Function& function) {
  return functions_[&function].renewedFor(function);
}

ProgramFacts& AnalysisCache::factsOf(const Module& module) { return *program_.renewedFor(module); }

} // namespace brisk
