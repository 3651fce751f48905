/// Tells a loop's counter by its shape alone, for estimates that are made without scalar evolution.
#pragma once

#include "ir/function.h"

namespace brisk {

/// The value before it was widened or offset.
const Value* sourceOf(const Value* value);
/// Whether it moves in constant steps round a loop.
bool isCounter(const Value* value);

} // namespace brisk
