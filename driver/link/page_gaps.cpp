#include "driver/link/page_gaps.h"

#include "driver/cc65/label_file.h"

#include <algorithm>
#include <fmt/format.h>
#include <ranges>

namespace brisk {
namespace {

std::string labelOfGap(std::size_t index) { return fmt::format("__page_gap_{}__", index); }

} // namespace

std::string withGapLabels(const Assembly& assembly) {
  std::vector<std::string> lines(assembly.gaps.size());
  for (auto [index, line] : std::views::enumerate(lines))
    line = fmt::format(".export {} := *\n", labelOfGap(index));
  return assembly.with(lines, &PageGap::subject);
}

std::string withGapsFilled(const Assembly& assembly, std::string_view labelFile,
                           const LinkerConfig& config) {
  const auto addresses = parseLabelFile(labelFile) | std::ranges::to<SymbolValues>();
  // The gaps of each memory area, by address.
  std::map<std::string, std::multimap<unsigned, std::size_t>> areas;
  for (const auto [index, gap] : std::views::enumerate(assembly.gaps))
    if (const LinkerConfig::Segment* segment = config.findSegment(gap.segment))
      areas[segment->area].emplace(addresses.at(labelOfGap(index)), index);

  std::vector<std::string> lines(assembly.gaps.size());
  for (const auto& gaps : std::views::values(areas)) {
    std::vector<Movable> movables;
    for (const auto& [address, index] : gaps)
      movables.push_back({&assembly.gaps[index].crossings, address});
    for (const auto [index, width] : std::views::zip(
             std::views::values(gaps), chooseGapWidths(movables, assembly.gapBytePrice)))
      if (width != 0)
        lines[index] = fmt::format("        .res {}\n", width);
  }
  return assembly.with(lines, &PageGap::position);
}

} // namespace brisk
