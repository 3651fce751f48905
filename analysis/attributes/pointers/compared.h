/// A comparison gives no address away. That matters for a loop that compares the names in a table
/// of structs: it may seem to read the pointers beside them.
#pragma once

#include "ir/instruction.h"

namespace brisk::facts {

/// Whether an integer, and all that is computed from it, serves only to be compared.
bool isOnlyCompared(const Value& value);

} // namespace brisk::facts
