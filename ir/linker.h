/// Merges the modules of one context into a program.
///
/// Exported globals of one name become one global. Their types are laid side by side, and a type
/// that is opaque on one side is refined to what the other has in its place. Tags play no part.
#pragma once

#include "ir/diagnostics.h"
#include "ir/module.h"

namespace brisk {

/// There is at least one module. Globals keep their order, and internal ones are renamed where
/// names clash. Reports symbols that are defined twice, or that differ in size or convention.
std::unique_ptr<Module> link(std::vector<std::unique_ptr<Module>> modules,
                             Diagnostics& diagnostics);

} // namespace brisk
