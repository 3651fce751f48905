/// When a recurrence of constants first leaves a set of values, with wrapping taken exactly.
#pragma once

#include "analysis/scev/expression.h"
#include "analysis/scev/interval.h"

namespace brisk::scev {

/// The first iteration in which the recurrence is outside `allowed`. There is no answer when that
/// never happens, when a coefficient is not constant or the degree is above two, or when a
/// quadratic wraps very many times first.
std::optional<mpz_class> firstIterationOutside(Expr recurrence, const Interval& allowed);

} // namespace brisk::scev
