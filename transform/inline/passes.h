/// Inlining: first wherever it is free, then wherever the bytes buy the most cycles.
#pragma once

#include "transform/pass.h"

namespace brisk {

/// Inlines the calls that take more bytes than the body would, and the functions that shrink the
/// program by going away, such as those with one caller.
Changed inlineWithoutGrowth(Module& module, PassContext& context);

/// Spends a share of the growth budget on the calls that save the most cycles for each byte.
Changed inlineHotCalls(Module& module, PassContext& context);

/// The same for calls that save less, once the loop passes have had their share.
Changed inlineWarmCalls(Module& module, PassContext& context);

} // namespace brisk
