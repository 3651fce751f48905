/// Whether a module needs a printf or a scanf for floats and long longs, which cc65's are not.
#pragma once

#include "frontend/options.h"
#include "ir/module.h"

namespace brisk {

/// Any such argument of a variadic call may find its way to `vprintf`.
bool mayPrintWideValues(const Module& module);

/// A constant format tells. Any other may ask for them if the module handles one anywhere.
bool mayScanWideValues(const Module& module, const CharacterMap& characters);

} // namespace brisk
