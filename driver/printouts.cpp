#include "driver/printouts.h"

#include "analysis/attributes/print.h"
#include "analysis/scev/print.h"
#include "analysis/type_tree/inference.h"
#include "ir/text/printer.h"
#include "ir/text/type_summary.h"

#include <algorithm>
#include <ranges>

namespace brisk {
namespace {

struct Printout {
  std::string_view name;
  std::string (*print)(const Module&);
};

constexpr Printout printouts[] = {
    {"ir", [](const Module& module) { return printModule(module, Locations::Keep); }},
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

std::string printout(std::string_view name, const Module& module) {
  return std::ranges::find(printouts, name, &Printout::name)->print(module);
}

} // namespace brisk
