#include "backend/stack_layout.h"

#include <fmt/format.h>

#include <algorithm>

namespace brisk::codegen {

namespace {

std::string areaName(unsigned area) {
  return area == 0 ? "scratch" : fmt::format("frames{}", area);
}

} // namespace

void StackLayout::cover(const StackLayout& other) {
  saved.resize(std::max(saved.size(), other.saved.size()));
  for (std::size_t area = 0; area < other.saved.size(); ++area)
    saved[area] = std::max(saved[area], other.saved[area]);
  spills = std::max(spills, other.spills);
  pushedArguments.insert_range(other.pushedArguments);
}

std::string saveLabel(unsigned area, unsigned count) {
  return fmt::format("save_{}_{}", areaName(area), count);
}

std::string restoreLabel(unsigned area, unsigned count) {
  return fmt::format("restore_{}_{}", areaName(area), count);
}

} // namespace brisk::codegen
