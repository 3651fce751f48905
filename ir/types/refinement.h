/// Replaces an opaque type by its definition, and makes the table minimal again.
///
/// Merging two nodes changes the parts of their users, which are filed anew and may merge in turn.
/// That finds every equality but those between cycles. A cycle that is new, or one of whose nodes
/// has a changed part, is therefore minimised together with each cycle that it might equal: those
/// with the same shapes, and those that it points into and might be an unrolling of.
///
/// Of two equal nodes, the one that the refinement changed is retired. So the work stays among the
/// affected types, and a concrete type keeps its id.
#pragma once

#include "ir/types/table.h"

namespace brisk {

/// Returns the retired nodes, or none, changing nothing, if `definition` holds `opaque` by value.
std::vector<TableNode*> refineNode(TypeTable& table, TableNode& opaque, TableNode& definition);

} // namespace brisk
