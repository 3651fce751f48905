#include "analysis/cache.h"

#include "analysis/cost.h"
#include "analysis/fingerprint.h"
#include "analysis/function_analyses.h"
#include "analysis/program_facts.h"

#include <utility>

namespace brisk {

std::shared_ptr<FunctionAnalyses> AnalysisCache::of(const Function& function) {
  return functions_[&function].at(function.revision(), function);
}

ProgramFacts& AnalysisCache::factsOf(const Module& module) {
  return *program_.at(std::to_underlying(fingerprintOf(module)), module, stepLimit);
}

long AnalysisCache::sizeOf(const Module& module) {
  long bytes = 0;
  for (const Function* function : module.definedFunctions()) {
    Size& size = sizes_[function];
    if (size.revision != function->revision())
      size = {function->revision(), brisk::sizeOf(*function)};
    bytes += size.bytes;
  }
  return bytes;
}

} // namespace brisk
