/// The routines that generated code calls for the arithmetic that the 6502 lacks. They are
/// written in 6502 assembly, and copied into each program that needs them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace brisk {

/// One assembly file. The back end wraps its text in a scope where `frame` names its scratch
/// bytes: adjacent bytes of zero page, overlaid with other frames like a leaf function's.
struct RuntimeUnit {
  std::string name;
  std::string text;
  unsigned frameSize = 0;
  unsigned size = 0; ///< Of the code in bytes, roughly.
  /// Constant tables that the text names. A call passes the address of each after the routine's
  /// arguments, and the back end gives it that name in the scope.
  std::vector<std::string> tables;
};

/// Where a routine expects one byte of an argument, or leaves one byte of its result.
struct RuntimePlace {
  enum Kind : std::uint8_t { A, X, Y, Frame } kind;
  unsigned offset = 0; ///< Within the frame.
};

/// An entry to a unit. The IR calls it through a declaration with `Trait::Runtime` and its name,
/// which is also its label. It may change A, the flags and the whole frame.
struct RuntimeRoutine {
  std::string name;
  const RuntimeUnit* unit = nullptr;
  std::vector<RuntimePlace> arguments; ///< Every byte of every argument, low bytes first.
  std::vector<RuntimePlace> results;
  bool changesX = true;
  bool changesY = true;
  unsigned cycles = 0; ///< On typical operands that fill their bytes, with the return.
};

enum class RoutineStyle : std::uint8_t {
  Small,  ///< One loop over all the bits.
  Medium, ///< Loops that skip leading zeros.
  Fast,   ///< Unrolled, or by tables.
};

inline constexpr std::array routineStyles{RoutineStyle::Small, RoutineStyle::Medium,
                                          RoutineStyle::Fast};

std::string_view nameOf(RoutineStyle style);

/// Which operands of a product are signed. It matters only for one narrower than the result.
struct Signs {
  bool left = false, right = false;
};

/// The low `result` bytes of a product. Null when no routine has these widths, which need
/// `left <= right <= result <= left + right`. Only the shorter fast routines come with signs.
const RuntimeRoutine* findMultiply(RoutineStyle style, unsigned left, unsigned right,
                                   unsigned result, Signs signs = {});
/// An unsigned quotient as wide as the dividend, with the remainder above it. Null when no
/// routine has these widths, which need `divisor <= dividend`.
const RuntimeRoutine* findDivide(RoutineStyle style, unsigned dividend, unsigned divisor);

/// The float routines that round share their code, so each choice of them is a unit of its own.
struct FloatFeatures {
  bool adds = false, multiplies = false, divides = false, converts = false;
  bool usesTables = false; ///< For multiplying.
};

enum class FloatRoutine : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  FromSigned,   ///< Of 32 bits.
  FromUnsigned, ///< Of 32 bits.
  // Each of the rest is a unit of its own.
  FromSignedWord, ///< Gives the top three bytes, since the other is zero.
  FromUnsignedWord,
  ToInteger, ///< Of 32 bits, signed or unsigned.
  ToWord,    ///< Of 16 bits, signed or unsigned. It takes the top three bytes.
  Compare,   ///< Gives a byte: -1 for less, 0 for equal, 1 for greater or unordered.
};

/// The features include the one that the routine needs.
const RuntimeRoutine& floatRoutine(FloatRoutine routine, const FloatFeatures& features);

/// Null when there is none of that name.
const RuntimeRoutine* findRuntimeRoutine(std::string_view name);

} // namespace brisk
