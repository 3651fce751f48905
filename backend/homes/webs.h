/// Merges values into webs, each with one symbolic home. Values in a web are never live together
/// unless they are equal, so storing one at home cannot destroy another.
#pragma once

#include "backend/homes/liveness.h"
#include "backend/thrift.h"

namespace brisk::codegen {

/// Gives a home to every value that has none, and removes the copies that this makes needless.
void assignHomes(ByteFunction& function, const Liveness& liveness, Symbols& symbols,
                 const Frame& frame, PointerThrift thrift);

} // namespace brisk::codegen
