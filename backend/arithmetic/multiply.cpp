// The ways to multiply. A constant operand is always the second.
#include "backend/arithmetic/strategy.h"
#include "backend/runtime/squares.h"

#include <fmt/core.h>

#include <algorithm>

namespace brisk {

namespace {

/// The narrowest reading of a number.
struct Shape {
  unsigned bytes;
  bool isSigned = false;
};

Shape shapeOf(const Range& range) {
  const bool isSigned = signedBytes(range) < unsignedBytes(range);
  return {isSigned ? signedBytes(range) : unsignedBytes(range), isSigned};
}

using Product = std::function<Term(Emitter&, const Term&, const Term&)>;

/// The bytes that a product of such operands takes, within the problem's width.
unsigned productBytes(const Problem& problem, Shape a, Shape b) {
  const Shape known = shapeOf(binaryRange(Op::Mul, problem.a, problem.b));
  return std::max({std::min(known.bytes, a.bytes + b.bytes), a.bytes, b.bytes});
}

/// Multiplies the operands' low bytes, and extends their product to the problem's width.
Strategy narrowed(std::string name, const Problem& problem, Shape left, Shape right,
                  const Product& multiply) {
  const unsigned bytes = productBytes(problem, left, right);
  const Shape known = shapeOf(binaryRange(Op::Mul, problem.a, problem.b));
  const bool isSigned = known.bytes <= bytes ? known.isSigned : left.isSigned || right.isSigned;
  return {std::move(name), [=](Emitter& emit, const Term& wideA, const Term& wideB) {
            const Term a = emit.resize(wideA, left.bytes);
            const Term product = multiply(emit, a, emit.resize(wideB, right.bytes));
            return Answer{emit.resize(emit.resize(product, bytes), problem.bytes(), isSigned)};
          }};
}

/// Read as unsigned, a negative operand is too great by a power of 256, so the other operand comes
/// off the product there.
Strategy throughUnsigned(std::string name, const Problem& problem, Shape left, Shape right,
                         const Product& multiply) {
  const unsigned bytes = productBytes(problem, left, right);
  const auto corrected = [=](Emitter& emit, const Term& a, const Term& b) {
    Term product = emit.resize(multiply(emit, a, b), bytes);
    const auto correct = [&](Shape shape, const Term& operand, const Term& other) {
      if (!shape.isSigned || shape.bytes >= bytes)
        return;
      emit.when(emit.isNegative(operand), {&product}, [&] {
        const Term excess = emit.shift(Op::Shl, emit.resize(other, bytes), 8 * shape.bytes);
        product = emit.binary(Op::Sub, product, excess);
      });
    };
    correct(left, a, b);
    correct(right, b, a);
    return product;
  };
  return narrowed(std::move(name), problem, left, right, corrected);
}

/// Null when there is no such routine.
Product routineProduct(RoutineStyle style, Shape a, Shape b, unsigned result) {
  const bool swaps = a.bytes > b.bytes;
  if (swaps)
    std::swap(a, b);
  const unsigned left = routineWidth(a.bytes);
  const unsigned right = routineWidth(b.bytes);
  for (result = std::max(result, right); result <= left + right; ++result)
    if (const RuntimeRoutine* routine =
            findMultiply(style, left, right, result,
                         {a.isSigned && left < result, b.isSigned && right < result}))
      return [=](Emitter& emit, const Term& x, const Term& y) {
        return emit.call(emit.library().routine(*routine, left, right),
                         swaps ? std::vector{y, x} : std::vector{x, y}, {result})[0];
      };
  return nullptr;
}

void addRoutines(Strategies& strategies, const Problem& problem, Shape a, Shape b) {
  const unsigned bytes = productBytes(problem, a, b);
  const bool hasSigns = (a.isSigned && a.bytes < bytes) || (b.isSigned && b.bytes < bytes);
  for (const RoutineStyle style : routineStyles) {
    const auto nameWith = [&](std::string_view kind) {
      return fmt::format("a {} {}{}-by-{}-bit routine", nameOf(style), kind, 8 * a.bytes,
                         8 * b.bytes);
    };
    if (const Product multiply = routineProduct(style, {a.bytes}, {b.bytes}, bytes))
      strategies.push_back(throughUnsigned(nameWith(""), problem, a, b, multiply));
    if (const Product multiply =
            hasSigns && bytes <= 4 ? routineProduct(style, a, b, bytes) : nullptr)
      strategies.push_back(narrowed(nameWith("signed "), problem, a, b, multiply));
  }
}

/// The routines for whole products of words, which are often there already, serve narrower ones
/// too.
void addWordRoutines(Strategies& strategies, const Problem& problem) {
  for (const bool isSigned : {false, true}) {
    const auto fits = [&](const Range& range) {
      return (isSigned ? signedBytes(range) : unsignedBytes(range)) <= 2;
    };
    const Shape word{2, isSigned};
    if (problem.bytes() > 2 && fits(problem.a) && fits(problem.b))
      strategies.push_back(
          narrowed(fmt::format("a fast {}16-by-16-bit routine", isSigned ? "signed " : ""), problem,
                   word, word, routineProduct(RoutineStyle::Fast, word, word, 4)));
  }
}

/// For operands too wide for any routine: three products of their 32-bit halves.
Strategy byHalves(RoutineStyle style) {
  return {style == RoutineStyle::Fast ? "fast halves" : "halves",
          [=](Emitter& emit, const Term& wideA, const Term& wideB) {
            const Term a = emit.resize(wideA, 8);
            const Term b = emit.resize(wideB, 8);
            const auto product = [&](unsigned fromA, unsigned fromB) {
              return routineProduct(style, {4}, {4}, 8)(emit, emit.slice(a, fromA, 4),
                                                        emit.slice(b, fromB, 4));
            };
            const Term first = emit.resize(product(0, 4), 4);
            const Term cross = emit.binary(Op::Add, first, emit.resize(product(4, 0), 4));
            const Term high = emit.shift(Op::Shl, emit.resize(cross, 8), 32);
            return Answer{emit.binary(Op::Add, product(0, 0), high)};
          }};
}

/// The sum of one table entry for each byte of the variable operand.
Product byteTables(unsigned bytes) {
  return [=](Emitter& emit, const Term& value, const Term& factor) {
    const unsigned count = value.bytes() == 1 ? value.range.unsignedMax() + 1 : 256;
    std::vector<std::uint64_t> multiples;
    multiples.reserve(count);
    for (unsigned i = 0; i < count; ++i)
      multiples.push_back(i * factor.range.unsignedMin());
    Term sum = emit.constant(bytes, 0);
    for (unsigned byte = 0; byte < value.bytes(); ++byte) {
      const Term entry =
          emit.lookUp("mul_table", emit.slice(value, byte, 1), multiples, bytes - byte);
      sum = emit.binary(Op::Add, sum, emit.shift(Op::Shl, emit.resize(entry, bytes), 8 * byte));
    }
    return sum;
  };
}

bool fitsByte(const Range& range) { return shapeOf(range).bytes == 1; }

/// A quarter of the square of a byte.
Term lookUpSquare(Emitter& emit, const Term& index, bool isSigned) {
  if (!isSigned) {
    const auto plane = [&](const std::string& name) {
      return emit.resize(emit.load(emit.library().runtimeTable(name), 1, index), 2);
    };
    const Term low = plane("squares_low");
    return emit.binary(Op::Or, low, emit.shift(Op::Shl, plane("squares_high"), 8));
  }
  std::vector<std::uint64_t> entries;
  entries.reserve(256);
  for (unsigned i = 0; i < 256; ++i)
    entries.push_back(quarterSquare(static_cast<std::int8_t>(i)));
  return emit.lookUp("signed_squares", index, entries, 2);
}

/// Quarter squares with no branch, where the sum and the difference each fit a byte.
std::optional<Strategy> inlineSquares(const Problem& problem) {
  const auto asWord = [](const Range& range) {
    return range.bits() == 16 ? range
                              : castRange(range.bits() > 16 ? Op::Trunc : Op::ZExt, range, 16);
  };
  if (!fitsByte(problem.a) || !fitsByte(problem.b) ||
      !fitsByte(binaryRange(Op::Add, asWord(problem.a), asWord(problem.b))) ||
      !fitsByte(binaryRange(Op::Sub, asWord(problem.a), asWord(problem.b))))
    return std::nullopt;
  return Strategy{"a table of squares", [=](Emitter& emit, const Term& a, const Term& b) {
                    const auto squareOf = [&](Op op) {
                      const Term n = emit.binary(op, emit.resize(a, 1), emit.resize(b, 1));
                      const Range exact = binaryRange(op, asWord(a.range), asWord(b.range));
                      return lookUpSquare(emit, n, unsignedBytes(exact) > 1);
                    };
                    const Term ofSum = squareOf(Op::Add);
                    const Term product = emit.binary(Op::Sub, ofSum, squareOf(Op::Sub));
                    const bool isSigned = !a.range.isNonNegative() || !b.range.isNonNegative();
                    return Answer{emit.resize(product, problem.bytes(), isSigned)};
                  }};
}

/// The square of the magnitude, from the squares of its two low bytes and their one product. A
/// greater number, which is rare, takes the routine.
std::optional<Strategy> squareByBytes(const Problem& problem) {
  const Shape shape = shapeOf(problem.a);
  if (!problem.isSquare || shape.bytes == 1 || problem.bytes() > 4)
    return std::nullopt;
  return Strategy{"the squares of its bytes", [=](Emitter& emit, const Term& value, const Term&) {
                    const unsigned bytes = problem.bytes();
                    Term magnitude = emit.resize(value, shape.bytes);
                    if (shape.isSigned || shape.bytes == bytes)
                      magnitude = emit.negatedIf(emit.isNegative(magnitude), magnitude);
                    const Term low = emit.slice(magnitude, 0, 1);
                    const Term high = emit.slice(magnitude, 1, 1);
                    std::vector<std::uint64_t> squares;
                    squares.reserve(256);
                    for (std::uint64_t byte = 0; byte < 256; ++byte)
                      squares.push_back(byte * byte);

                    Term sum = emit.lookUp("byte_squares", low, squares, bytes);
                    const auto add = [&](const Term& term, unsigned place) {
                      sum = emit.binary(Op::Add, sum,
                                        emit.shift(Op::Shl, emit.resize(term, bytes), place));
                    };
                    emit.when(emit.binary(Op::Ne, high, 0), {&sum}, [&] {
                      if (bytes > 2)
                        add(emit.lookUp("byte_squares", high, squares, bytes - 2), 16);
                      add(routineProduct(RoutineStyle::Fast, {1}, {1}, 2)(emit, low, high), 9);
                    });
                    const auto whole = [&] {
                      const Product multiply =
                          routineProduct(RoutineStyle::Fast, {shape.bytes}, {shape.bytes}, bytes);
                      sum = emit.resize(multiply(emit, magnitude, magnitude), bytes);
                    };
                    constexpr double rarely = 0.05;
                    if (shape.bytes > 2)
                      emit.when(emit.binary(Op::Ne, emit.slice(magnitude, 2, shape.bytes - 2), 0),
                                {&sum}, whole, rarely);
                    return Answer{sum};
                  }};
}

/// One conditional add for each bit that the multiplier may have.
Strategy bitByBit(bool firstIsMultiplier) {
  return {"an add for each bit", [=](Emitter& emit, const Term& a, const Term& b) {
            const Term multiplier = emit.narrow(firstIsMultiplier ? a : b);
            const std::uint64_t bits = multiplier.range.possibleOnes();
            Term sum = emit.constant(a.bytes(), 0);
            for (unsigned place = std::bit_width(bits); place-- > 0;) {
              sum = emit.shift(Op::Shl, sum, 1);
              const Term bit = emit.binary(Op::And, multiplier, std::uint64_t{1} << place);
              emit.when(emit.binary(Op::Ne, bit, 0), {&sum},
                        [&] { sum = emit.binary(Op::Add, sum, firstIsMultiplier ? b : a); });
            }
            return Answer{sum};
          }};
}

} // namespace

Strategies multiplyStrategies(const Problem& problem) {
  const Shape a = shapeOf(problem.a);
  const Shape b = shapeOf(problem.b);
  Strategies strategies;
  if (const auto factor = problem.b.onlyValue()) {
    strategies = shiftAddStrategies(*factor, problem.bytes());
    if (std::popcount(*factor) <= 1)
      return strategies;
    strategies.push_back(throughUnsigned("a table for each byte", problem, a, b,
                                         byteTables(productBytes(problem, a, b))));
  } else {
    for (const bool first : {true, false})
      if ((first ? problem.a : problem.b).unsignedBits() <= 8)
        strategies.push_back(bitByBit(first));
  }
  for (const std::optional<Strategy>& strategy :
       {tabulated(problem), inlineSquares(problem), squareByBytes(problem)})
    if (strategy)
      strategies.push_back(*strategy);

  // A routine for the whole width is slower, but other multiplications may share it.
  const Shape whole{problem.bytes(), false};
  addRoutines(strategies, problem, a, b);
  if (a.bytes < whole.bytes || b.bytes < whole.bytes)
    addRoutines(strategies, problem, whole, whole);
  addWordRoutines(strategies, problem);
  if (problem.bytes() > 4)
    for (const RoutineStyle style : {RoutineStyle::Small, RoutineStyle::Fast})
      strategies.push_back(outlined(problem, byHalves(style)));
  return strategies;
}

} // namespace brisk
