/// Rewrites that leave less arithmetic to lower, or cheaper arithmetic.
#pragma once

#include "transform/pass.h"

namespace brisk {

/// Makes each operation that needs lowering a whole number of bytes wide, and no wider than the
/// bytes of it that are used.
Changed fitToBytes(Function& function);

/// Turns `n / d * d` into `n - n % d`, and `x >> n & 1` into a test against `1 << n`.
Changed rewriteIdioms(Function& function);

/// Whether it is an integer operation that the back end cannot select.
bool needsLowering(const Instruction& instruction);

/// Whether it shifts several bytes by a constant that is far from any whole number of bytes. The
/// back end can select that, but tables may be quicker.
bool isLongShift(const Instruction& instruction);

} // namespace brisk
