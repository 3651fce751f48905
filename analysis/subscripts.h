/// What follows from the rule that a pointer stays inside its object, and a subscript inside a
/// struct's member array.
#pragma once

#include "analysis/conditions.h"

namespace brisk {

/// Of a local or a variable. Data in a segment that the user named has none: it keeps its order, so
/// a program may run on from one object to the next.
std::optional<std::int64_t> sizeOfObject(const Value* base);

/// For each block, the bounds of the subscripts that every path from its start soon stores through,
/// but for those that its dominator has. Loads tell nothing, since passes move them above their
/// guards, and programs harmlessly read `a[j]` before testing `j`.
SideTable<Block, std::vector<Condition>> conditionsFromStores(const Dominators& dominators);

} // namespace brisk
