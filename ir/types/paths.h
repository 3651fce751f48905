/// Finds the cycle that a refinement is about to close.
#pragma once

#include "ir/types/table.h"

namespace brisk {

enum class Containment : std::uint8_t { ByValue, Any };

/// The nodes on the paths from `from` down to `opaque`, both included; none if there is no path.
/// It searches from both ends in step, so it costs no more than twice the shorter search.
std::vector<TableNode*> nodesBetween(TableNode& from, TableNode& opaque, Containment containment);

} // namespace brisk
