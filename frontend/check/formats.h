/// Compares the arguments of `printf`, `scanf` and their kin with their format. On the 6502 an
/// argument of the wrong size shifts all those after it, where a wider machine would often forgive
/// it.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

/// Of a variadic call whose arguments have been converted.
void checkFormat(Checker& c, const Call& call);

} // namespace brisk::c
