#include "backend/stack_layout.h"

#include <fmt/format.h>

#include <algorithm>

namespace brisk::codegen {

void StackLayout::cover(const StackLayout& other) {
  saved = std::max(saved, other.saved);
  spills = std::max(spills, other.spills);
  pushedArguments.insert_range(other.pushedArguments);
}

std::string saveLabel(unsigned count) { return fmt::format("save_scratch_{}", count); }
std::string restoreLabel(unsigned count) { return fmt::format("restore_scratch_{}", count); }

} // namespace brisk::codegen
