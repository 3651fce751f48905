/// The ways to compute an operation. Each kind lists those that are right for its operands; which
/// is cheapest is for `lowerArithmetic` to find.
#pragma once

#include "backend/arithmetic/emitter.h"

namespace brisk {

/// What is to be computed. A remainder is posed as the division that it comes from.
struct Problem {
  Op op;
  Range a, b;
  bool isSquare = false; ///< Whether the operands are the same value.
  bool wantsResult = true;
  bool wantsRemainder = false;

  [[nodiscard]] unsigned bytes() const { return a.bits() / 8; }
  [[nodiscard]] Op remainderOp() const { return op == Op::SDiv ? Op::SRem : Op::URem; }
};

/// Each is zero-extended or cut to the width of the problem. What is not wanted may be missing.
struct Answer {
  Term result, remainder;
};

struct Strategy {
  std::string name; ///< For remarks.
  std::function<Answer(Emitter&, const Term& a, const Term& b)> emit;
  bool keepsOperation = false; ///< Whether what it emits is the operation itself.
};

using Strategies = std::vector<Strategy>;

/// There is at least one.
Strategies strategiesFor(const Problem& problem);
Strategies multiplyStrategies(const Problem& problem);
Strategies divideStrategies(const Problem& problem);
Strategies shiftStrategies(const Problem& problem);

/// Shifts and adds that multiply by a constant, at the width of the value. There is at least one.
Strategies shiftAddStrategies(std::uint64_t factor, unsigned bytes);
/// Ways to divide unsigned numbers that need a constant divisor or a short quotient.
Strategies inlineDivideStrategies(const Range& dividend, const Range& divisor, bool wantsRemainder);

/// Looking up the answer, where only one operand varies and it has at most 256 values.
std::optional<Strategy> tabulated(const Problem& problem);
/// Calling a helper function that runs `strategy`, which must be right for any operands of the
/// problem's widths. Equal names share a helper.
Strategy outlined(const Problem& problem, const Strategy& strategy);

/// The least width that routines have, at or above `bytes`.
inline unsigned routineWidth(unsigned bytes) { return bytes <= 4 ? bytes : bytes + bytes % 2; }

} // namespace brisk
