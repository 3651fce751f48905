#include "driver/printouts.h"

#include "analysis/attributes/print.h"
#include "analysis/scev/print.h"
#include "analysis/type_tree/inference.h"
#include "ir/text/printer.h"
#include "ir/text/type_summary.h"

#include <algorithm>
#include <ranges>
#include <variant>

namespace brisk {
namespace {

using OfModule = std::string (*)(const Module&);
using OfFacts = std::string (*)(ProgramFacts&);

struct Printout {
  std::string_view name;
  std::variant<OfModule, OfFacts> print;
};

constexpr Printout printouts[] = {
    {"ir", +[](const Module& module) { return printModule(module, Locations::Keep); }},
    {"attributes", printAttributes},
    {"attribute-graph", printAttributeGraph},
    {"loops", printLoops},
    {"scev", printEvolutions},
    {"types", printTypes},
    {"type-trees", printTypeTrees},
};

} // namespace

std::vector<std::string_view> printoutNames() {
  return printouts | std::views::transform(&Printout::name) | std::ranges::to<std::vector>();
}

std::string printout(std::string_view name, const Module& module,
                     std::optional<unsigned> stepLimit) {
  const auto& print = std::ranges::find(printouts, name, &Printout::name)->print;
  if (const auto* ofModule = std::get_if<OfModule>(&print))
    return (*ofModule)(module);
  ProgramFacts facts(module, stepLimit);
  return std::get<OfFacts>(print)(facts);
}

} // namespace brisk
