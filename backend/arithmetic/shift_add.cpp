// Multiplying by a constant with shifts and adds.
#include "backend/arithmetic/strategy.h"

#include <algorithm>

namespace brisk {

namespace {

/// A number as the sum of the powers of two in `plus`, less those in `minus`.
struct Digits {
  std::uint64_t plus = 0, minus = 0;

  [[nodiscard]] int count() const { return std::popcount(plus | minus); }
};

/// The form with the fewest digits, in which no two are adjacent.
Digits nonAdjacentForm(std::uint64_t number, unsigned bits) {
  Digits digits;
  for (unsigned place = 0; place < bits; ++place) {
    const std::uint64_t bit = std::uint64_t{1} << place;
    if ((number & bit) == 0)
      continue;
    const bool startsRun = place + 1 < bits && (number & bit << 1) != 0;
    (startsRun ? digits.minus : digits.plus) |= bit;
    number = startsRun ? number + bit : number - bit;
  }
  return digits;
}

/// Shifts by whole bytes are free, so this takes the same bit of every byte at once, and needs at
/// most seven single shifts in all.
Term multiplyByDigits(Emitter& emit, const Term& value, const Digits& digits) {
  Term sum = emit.constant(value.bytes(), 0);
  unsigned owedShifts = 0;
  for (unsigned bit = 8; bit-- > 0;) {
    ++owedShifts;
    for (const auto& [op, set] : {std::pair{Op::Add, digits.plus}, {Op::Sub, digits.minus}})
      for (unsigned byte = 0; byte < value.bytes(); ++byte)
        if ((set >> (8 * byte + bit) & 1) != 0) {
          sum = emit.shift(Op::Shl, sum, std::exchange(owedShifts, 0));
          sum = emit.binary(op, sum, emit.shift(Op::Shl, value, 8 * byte));
        }
  }
  return emit.shift(Op::Shl, sum, owedShifts);
}

/// A factor 2^k + 1 or 2^k - 1 and the rest, when the two need fewer adds than the whole.
std::vector<Digits> factorsOf(std::uint64_t number, unsigned bits) {
  std::vector<Digits> best;
  int fewest = nonAdjacentForm(number, bits).count();
  for (unsigned place = 1; std::cmp_less(place, std::bit_width(number)); ++place) {
    const std::uint64_t power = std::uint64_t{1} << place;
    for (const Digits factor : {Digits{power + 1, 0}, Digits{power, 1}}) {
      const std::uint64_t divisor = factor.plus - factor.minus;
      const Digits rest = nonAdjacentForm(number / divisor, bits);
      if (number % divisor == 0 && rest.count() + 1 < fewest) {
        fewest = rest.count() + 1;
        best = {factor, rest};
      }
    }
  }
  return best;
}

Strategy chainOf(const std::vector<Digits>& factors) {
  return {"shifts and adds", [=](Emitter& emit, const Term& value, const Term&) {
            Term product = value;
            for (const Digits& factor : factors)
              product = multiplyByDigits(emit, product, factor);
            return Answer{product};
          }};
}

} // namespace

Strategies shiftAddStrategies(std::uint64_t factor, unsigned bytes) {
  factor &= lowBits(8 * bytes);
  const Digits sparse = nonAdjacentForm(factor, 8 * bytes);
  const Digits plain{factor, 0};
  // On a tie plain digits are better: they need one shift less, and keep the ranges narrow.
  const bool prefersPlain = plain.count() <= sparse.count();
  Strategies strategies{chainOf({prefersPlain ? plain : sparse})};
  if (!prefersPlain && plain.count() <= sparse.count() + 2)
    strategies.push_back(chainOf({plain}));
  if (const std::vector<Digits> factors = factorsOf(factor, 8 * bytes); !factors.empty())
    strategies.push_back(chainOf(factors));
  return strategies;
}

} // namespace brisk
