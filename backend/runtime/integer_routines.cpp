/// Lists each multiply and divide routine for every width. The sizes and cycles are fitted to the
/// assembly files, and serve only to choose among routines. A test holds the sizes to the truth.
#include "backend/runtime/catalogue.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace brisk {

namespace {

using enum RoutineStyle;

constexpr std::array widths{1U, 2U, 3U, 4U, 6U, 8U};
/// The widest multiplier or divisor, and the largest frame that every target has room for.
constexpr unsigned widestFactor = 4, largestFrame = 18;

std::string multiplyName(RoutineStyle style, unsigned left, unsigned right, unsigned result,
                         Signs signs) {
  return fmt::format("__multiply_{}{}x{}{}_to_{}_{}", signs.left ? "s" : "", 8 * left,
                     signs.right ? "s" : "", 8 * right, 8 * result, nameOf(style));
}

std::string divideName(RoutineStyle style, unsigned dividend, unsigned divisor) {
  return fmt::format("__divide_{}_by_{}_{}", 8 * dividend, 8 * divisor, nameOf(style));
}

/// A routine with the unit that holds it alone.
struct Entry {
  RuntimeUnit unit;
  RuntimeRoutine routine;
};

Entry smallMultiply(unsigned left, unsigned right, unsigned result) {
  const bool isWhole = result == left + right;
  const unsigned leftAt = right - 1 + (isWhole ? right : result);
  const unsigned shifted = result - 1 + (isWhole ? 0 : left);
  return {{.text = runtimeSource("multiply_small.s"),
           .frameSize = leftAt + left,
           .size = 10 + 2 * shifted + 4 * (right + result) - 2},
          {.arguments = inFrame(leftAt, left) + inA() + inFrame(1, right - 1),
           .results = inA() + inFrame(right, result - 1),
           .changesY = right > 1,
           .cycles = 15 + 8 * left * (9 + 5 * shifted + 5 * right)}};
}

Entry mediumMultiply(unsigned left, unsigned right, unsigned result) {
  const unsigned swap = left == right && left > 1 ? 6 + 8 * left : 0;
  return {{.text = runtimeSource("multiply_medium.s"),
           .frameSize = left + 2 * result - 1,
           .size = 2 + swap + 6 * left + 12 * result - 2 * right},
          {.arguments = inFrame(0, left) + inA() + inFrame(left + 1, right - 1),
           .results = inA() + inFrame(left + result, result - 1),
           .changesX = result > 1,
           .changesY = false,
           // Most multipliers are far smaller than their type allows.
           .cycles = 20 + (3 + 4 * left) * (4 + 5 * left + 10 * result)}};
}

Entry fastMultiply(unsigned left, unsigned right, unsigned result, Signs signs) {
  unsigned whole = 0, lowOnly = 0; // Products of bytes, besides the first.
  for (unsigned i = 0; i < left; ++i)
    for (unsigned j = i == 0 ? 1 : 0; j < right && i + j < result; ++j)
      ++(i + j + 1 < result ? whole : lowOnly);
  const unsigned productAt = left + right;
  const bool isWord = result == 2;
  const unsigned signCount = unsigned{signs.left} + unsigned{signs.right};
  const unsigned negations = isWord ? 0 : unsigned{left == result} + unsigned{right == result};
  return {{.text = runtimeSource("byte_products.s") + runtimeSource("multiply_fast.s"),
           .frameSize = productAt + (right == 1 ? 1
                                     : isWord   ? 2
                                                : result + 1),
           .size = 50 + 78 * whole + 40 * lowOnly + (isWord ? 10 : 8 + 14 * left) * signCount +
                   (13 + 12 * result) * negations,
           .tables = {"squares_low", "squares_high"}},
          {.arguments = inFrame(0, left) + inA() + inFrame(left + 1, right - 1),
           .results = isWord ? inFrame(productAt, 1) + inA() : inFrame(productAt, result),
           .cycles = 52 + 70 * whole + (isWord ? 25 : 45) * lowOnly + 7 * signCount}};
}

Entry smallDivide(unsigned dividend, unsigned divisor) {
  return {{.text = runtimeSource("divide_step.s") + runtimeSource("divide_small.s"),
           .frameSize = dividend + 2 * divisor - 1,
           .size = 3 + 2 * dividend + 18 * divisor},
          {.arguments = inFrame(0, dividend - 1) + inA() + inFrame(dividend, divisor),
           .results = inFrame(0, dividend) + inFrame(dividend + divisor, divisor - 1) + inA(),
           .changesY = divisor > 1,
           .cycles = 15 + 8 * dividend * (8 + 5 * dividend + 9 * divisor)}};
}

Entry longDivide(unsigned dividend, unsigned divisor, unsigned unrolled) {
  unsigned size = dividend == 2 && unrolled == 0 ? 45 : 0;
  for (unsigned width = 1; width <= divisor; ++width) {
    const unsigned step = width == 1 ? (unrolled > 0 && dividend > 1 ? 25 : 11) : 16 * width;
    size +=
        (dividend > 2 ? 30 + 20 * width : 15 * dividend - 10) + step * (width <= unrolled ? 8 : 1);
  }
  const unsigned stepCycles = (divisor == 1 ? 16 : 24) + (unrolled > 0 ? 0 : 6);
  return {{.text = fmt::format("UNROLLED = {}\n{}{}", unrolled, runtimeSource("divide_step.s"),
                               runtimeSource("divide_fast.s")),
           .frameSize = dividend + 2 * divisor - (divisor > std::max(unrolled, 1U) ? 0 : 1),
           .size = size},
          {.arguments = inFrame(0, dividend - 1) + inA() + inFrame(dividend, divisor),
           .results = inFrame(0, dividend) + inA() + inFrame(dividend + 1, divisor - 1),
           .changesX = dividend > 1,
           .changesY = dividend > 1,
           .cycles = 12 * dividend + stepCycles * (3 + 5 * dividend)}};
}

void add(Catalogue& catalogue, const std::string& name, const std::string& settings, Entry entry) {
  entry.unit.text.insert(0, settings);
  if (entry.unit.frameSize <= largestFrame)
    catalogue.add(name, std::move(entry.unit), std::move(entry.routine));
}

void addMultiply(Catalogue& catalogue, RoutineStyle style, unsigned left, unsigned right,
                 unsigned result) {
  for (const Signs signs : {Signs{}, {true, false}, {false, true}, {true, true}}) {
    const auto allows = [&](bool isSigned, unsigned width) {
      return !isSigned || (style == Fast && width < result && result <= widestFactor);
    };
    if ((style == Fast && result == 1) || !allows(signs.left, left) || !allows(signs.right, right))
      continue;
    std::string settings = fmt::format("LEFT = {}\nRIGHT = {}\nRESULT = {}\n", left, right, result);
    if (style == Fast)
      settings += fmt::format("LEFT_SIGNED = {:d}\nRIGHT_SIGNED = {:d}\n", signs.left, signs.right);
    add(catalogue, multiplyName(style, left, right, result, signs), settings,
        style == Small    ? smallMultiply(left, right, result)
        : style == Medium ? mediumMultiply(left, right, result)
                          : fastMultiply(left, right, result, signs));
  }
}

void addDivide(Catalogue& catalogue, RoutineStyle style, unsigned dividend, unsigned divisor) {
  if (style == Medium && dividend == 1)
    return;
  add(catalogue, divideName(style, dividend, divisor),
      fmt::format("DIVIDEND = {}\nDIVISOR = {}\n", dividend, divisor),
      style == Small ? smallDivide(dividend, divisor)
                     : longDivide(dividend, divisor, style == Fast ? 2 : 0));
}

} // namespace

std::string_view nameOf(RoutineStyle style) {
  return style == Small ? "small" : style == Medium ? "medium" : "fast";
}

void addIntegerRoutines(Catalogue& catalogue) {
  for (const RoutineStyle style : routineStyles)
    for (unsigned narrow = 1; narrow <= widestFactor; ++narrow)
      for (const unsigned wide : widths) {
        if (wide < narrow)
          continue;
        addDivide(catalogue, style, wide, narrow);
        for (const unsigned result : widths)
          if (wide <= result && result <= narrow + wide)
            addMultiply(catalogue, style, narrow, wide, result);
      }
}

const RuntimeRoutine* findMultiply(RoutineStyle style, unsigned left, unsigned right,
                                   unsigned result, Signs signs) {
  return findRuntimeRoutine(multiplyName(style, left, right, result, signs));
}

const RuntimeRoutine* findDivide(RoutineStyle style, unsigned dividend, unsigned divisor) {
  return findRuntimeRoutine(divideName(style, dividend, divisor));
}

} // namespace brisk
