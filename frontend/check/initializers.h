/// Matches the items of an initialiser to the parts of an object.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

/// Sets the object's `initializer`, and gives an array without a size its length.
void initialize(Checker& c, Symbol& object, const InitializerSyntax& syntax);

} // namespace brisk::c
