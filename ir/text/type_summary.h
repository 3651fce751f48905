/// The printout `types`.
#pragma once

#include "ir/module.h"

namespace brisk {

/// The type of each global, and then each named type that these reach, with its size.
std::string printTypes(const Module& module);

} // namespace brisk
