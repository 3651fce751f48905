// Runs every runtime routine on the core, and compares it with the arithmetic that it stands for.
#include "backend/core/simulator.h"
#include "backend/runtime/routines.h"
#include "backend/runtime/squares.h"
#include "ir/fold.h"
#include "tests/support/workspace.h"

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include <random>

using namespace brisk;

namespace {

constexpr unsigned frame = 0x80;
using Wide = unsigned __int128;

/// One routine, linked alone. In its image, the routine's address and size follow a marker.
class Bench {
public:
  explicit Bench(const RuntimeRoutine& routine)
      : routine_(routine), image_(test::Workspace().link(programFor(routine))), simulator_(image_) {
  }

  [[nodiscard]] unsigned size() const { return wordAfterMarker(1); }

  /// The arguments and the results are each packed into one integer.
  Wide call(Wide arguments) {
    Core& core = simulator_.core;
    Registers& r = core.registers;
    const unsigned noise = random_();
    r = {.a = 0,
         .x = static_cast<std::uint8_t>(noise),
         .y = static_cast<std::uint8_t>(noise >> 8),
         .s = 0xfd,
         .pc = entry_,
         .carry = (noise & 0x10000) != 0};
    std::fill_n(&core.memory[frame], routine_.unit->frameSize, noise >> 24);
    core.memory[frame + routine_.unit->frameSize] = guard;
    for (const RuntimePlace& place : routine_.arguments) {
      at(place) = arguments;
      arguments >>= 8;
    }
    const Registers before = r;
    for (unsigned steps = 0; r.s != 0xff; ++steps)
      if (core.step() == nullptr || steps > 10'000)
        FAIL("the routine does not return");
    if ((!routine_.changesX && r.x != before.x) || (!routine_.changesY && r.y != before.y) ||
        core.memory[frame + routine_.unit->frameSize] != guard)
      FAIL("the routine changes more than it declares");

    Wide results = 0;
    for (std::size_t i = routine_.results.size(); i-- > 0;)
      results = results << 8 | at(routine_.results[i]);
    return results;
  }

private:
  static constexpr std::uint8_t guard = 0xa5;
  static constexpr std::string_view marker = "routine";

  static std::string programFor(const RuntimeRoutine& routine) {
    std::string text = ".export _main\n_main:\n";
    for (const std::string& table : routine.unit->tables)
      text += fmt::format("{}: .byte {}\n", table, fmt::join(runtimeTable(table), ","));
    // Twice, as for a program with interrupts.
    for (const char* scope : {"one", "two"})
      text +=
          fmt::format(".scope {}\nframe = {}\n{}\n.endscope\n", scope, frame, routine.unit->text);
    return text + fmt::format(".data\n.byte \"{1}\"\n"
                              ".word one::{0}, two::{0} - one::{0}\n",
                              routine.name, marker);
  }

  [[nodiscard]] std::uint16_t wordAfterMarker(unsigned index) const {
    const std::size_t at = image_.rfind(marker) + marker.size() + 2UZ * index;
    return static_cast<std::uint8_t>(image_[at]) | static_cast<std::uint8_t>(image_[at + 1]) << 8;
  }

  std::uint8_t& at(const RuntimePlace& place) {
    Core& core = simulator_.core;
    switch (place.kind) {
    case RuntimePlace::A: return core.registers.a;
    case RuntimePlace::X: return core.registers.x;
    case RuntimePlace::Y: return core.registers.y;
    default: return core.memory[frame + place.offset];
    }
  }

  const RuntimeRoutine& routine_;
  std::string image_;
  std::uint16_t entry_ = wordAfterMarker(0);
  Simulator simulator_;
  std::mt19937 random_{1};
};

/// Favours short values and bytes at the edges of their range.
std::uint64_t randomOperand(std::mt19937& random, unsigned bytes) {
  constexpr std::array<std::uint8_t, 6> edges{0, 1, 0x7f, 0x80, 0x81, 0xff};
  const unsigned length = random() % 2 == 0 ? bytes : 1 + random() % bytes;
  std::uint64_t value = 0;
  for (unsigned i = 0; i < length; ++i)
    value = value << 8 | (random() % 3 == 0 ? edges[random() % edges.size()] : random() % 256);
  return value;
}

Wide extended(Wide value, unsigned bytes, bool isSigned) {
  return isSigned ? value - (value >> (8 * bytes - 1) << 8 * bytes) : value;
}

/// Every pair of bytes, or a sample of wider operands.
void checkRoutine(const RuntimeRoutine& routine, unsigned firstBytes, unsigned secondBytes,
                  const std::function<std::optional<Wide>(Wide, Wide)>& expected) {
  CAPTURE(routine.name);
  Bench bench(routine);
  std::mt19937 random(2);
  const bool isExhaustive = firstBytes + secondBytes == 2;
  const unsigned trials = isExhaustive ? 0x10000 : 12'000 / (firstBytes * secondBytes);
  for (unsigned trial = 0; trial < trials; ++trial) {
    const std::uint64_t a = isExhaustive ? trial % 256 : randomOperand(random, firstBytes);
    const std::uint64_t b = isExhaustive ? trial / 256 : randomOperand(random, secondBytes);
    const Wide result = bench.call(a | Wide{b} << 8 * firstBytes);
    if (result != expected(a, b).value_or(result))
      FAIL("wrong result for " << a << " and " << b);
  }
  CHECK(routine.unit->size == Approx(bench.size()).epsilon(0.3));
}

/// Favours the special values, short mantissas, and exponents near each other or the limits.
std::uint32_t randomFloat(std::mt19937& random) {
  constexpr std::array<unsigned, 8> edges{0, 0, 1, 2, 127, 253, 254, 255};
  const unsigned kind = random() % 4;
  const unsigned exponent = kind == 0   ? edges[random() % edges.size()]
                            : kind == 1 ? random() % 256
                                        : 112 + random() % 48;
  const std::uint32_t mantissa = randomOperand(random, 3)
                                 << (random() % 2 == 0 ? 0 : random() % 24);
  return random() % 2 << 31 | exponent << 23 | (mantissa & 0x7fffff);
}

/// `expected` gives nothing where any result will do.
void checkFloats(
    const RuntimeRoutine& routine, unsigned trials,
    const std::function<std::optional<mpz_class>(std::uint32_t, std::uint32_t)>& expected) {
  CAPTURE(routine.name);
  Bench bench(routine);
  std::mt19937 random(3);
  const bool takesInteger = routine.name.contains("from");
  for (unsigned trial = 0; trial < trials; ++trial) {
    const std::uint32_t a = takesInteger ? randomOperand(random, 4) : randomFloat(random);
    const std::uint32_t b = trial % 8 == 0 ? a ^ (random() & 0x80000003) : randomFloat(random);
    const auto result = static_cast<std::uint32_t>(bench.call(a | Wide{b} << 32));
    if (result != expected(a, b).value_or(result))
      FAIL(fmt::format("{:08x} and {:08x} give {:08x}", a, b, result));
  }
  CHECK(routine.unit->size == Approx(bench.size()).epsilon(0.3));
}

void checkRoundingRoutines(const FloatFeatures& features, unsigned trials) {
  const auto check = [&](bool isPresent, FloatRoutine routine, Op op) {
    if (isPresent)
      checkFloats(floatRoutine(routine, features), trials, [&](std::uint32_t a, std::uint32_t b) {
        return classOf(op) == OpClass::Cast ? evaluateCast(op, 32, 32, a)
                                            : evaluateBinary(op, 32, a, b);
      });
  };
  check(features.adds, FloatRoutine::Add, Op::FAdd);
  check(features.adds, FloatRoutine::Subtract, Op::FSub);
  check(features.multiplies, FloatRoutine::Multiply, Op::FMul);
  check(features.divides, FloatRoutine::Divide, Op::FDiv);
  check(features.converts, FloatRoutine::FromSigned, Op::SignedToFloat);
  check(features.converts, FloatRoutine::FromUnsigned, Op::UnsignedToFloat);
}

} // namespace

TEST_CASE("multiply routines give the low bytes of the product", "[routines]") {
  for (const RoutineStyle style : routineStyles)
    for (unsigned left = 1; left <= 8; ++left)
      for (unsigned right = left; right <= 8; ++right)
        for (unsigned result = right; result <= 8; ++result)
          for (const Signs signs : {Signs{}, {true, false}, {false, true}, {true, true}})
            if (const RuntimeRoutine* routine = findMultiply(style, left, right, result, signs))
              checkRoutine(*routine, left, right, [&](Wide a, Wide b) {
                return extended(a, left, signs.left) * extended(b, right, signs.right) %
                       (Wide{1} << 8 * result);
              });
}

TEST_CASE("divide routines give quotient and remainder, and survive a zero divisor", "[routines]") {
  for (const RoutineStyle style : routineStyles)
    for (unsigned dividend = 1; dividend <= 8; ++dividend)
      for (unsigned divisor = 1; divisor <= dividend; ++divisor)
        if (const RuntimeRoutine* routine = findDivide(style, dividend, divisor))
          checkRoutine(*routine, dividend, divisor, [&](Wide a, Wide b) {
            return b != 0 ? std::optional(a / b | a % b << 8 * dividend) : std::nullopt;
          });
}

TEST_CASE("float routines round as constant folding does", "[routines][float]") {
  checkRoundingRoutines({true, true, true, true}, 25'000);
  checkRoundingRoutines({.multiplies = true, .usesTables = true}, 25'000);
}

TEST_CASE("every choice of float routines stands alone", "[routines][float]") {
  for (unsigned set = 1; set < 16; ++set)
    checkRoundingRoutines(
        {(set & 1) != 0, (set & 2) != 0, (set & 4) != 0, (set & 8) != 0, set % 3 == 0}, 200);
}

TEST_CASE("floats compare and truncate as constant folding does", "[routines][float]") {
  checkFloats(
      floatRoutine(FloatRoutine::Compare, {}), 25'000, [](std::uint32_t a, std::uint32_t b) {
        return evaluateBinary(Op::FLt, 32, a, b) == 1 ? 0xff : *evaluateBinary(Op::FNe, 32, a, b);
      });
  for (const Op op : {Op::FloatToSigned, Op::FloatToUnsigned})
    checkFloats(floatRoutine(FloatRoutine::ToInteger, {}), 25'000,
                [&](std::uint32_t a, std::uint32_t) { return evaluateCast(op, 32, 32, a); });
}

TEST_CASE("words convert to floats and back as constant folding does", "[routines][float]") {
  for (const bool isSigned : {false, true}) {
    Bench from(
        floatRoutine(isSigned ? FloatRoutine::FromSignedWord : FloatRoutine::FromUnsignedWord, {}));
    Bench to(floatRoutine(FloatRoutine::ToWord, {}));
    for (unsigned word = 0; word <= 0xffff; ++word) {
      const auto top = static_cast<std::uint32_t>(from.call(word));
      if (top << 8 !=
          evaluateCast(isSigned ? Op::SignedToFloat : Op::UnsignedToFloat, 16, 32, word))
        FAIL("wrong float for " << word);
      const std::uint32_t mixed = word << 8 | word * 37 % 256;
      for (const std::uint32_t number : {top, mixed}) {
        const unsigned result = to.call(number);
        const Op op = isSigned ? Op::FloatToSigned : Op::FloatToUnsigned;
        if (result != evaluateCast(op, 32, 16, number << 8).value_or(result))
          FAIL(fmt::format("wrong word for {:06x}00", number));
      }
    }
  }
}
