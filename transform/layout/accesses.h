/// Sends loads, stores and block operations to the columns that now hold their bytes.
#pragma once

#include "transform/layout/columns.h"

#include <deque>

namespace brisk::layout {

/// All regions are done together, because a memcopy may lead from one to another, and because a
/// load that is split may be a subscript elsewhere.
void rewriteAccesses(std::deque<Columns>& regions);

} // namespace brisk::layout
