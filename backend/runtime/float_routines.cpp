#include "backend/runtime/catalogue.h"

#include <fmt/core.h>

#include <utility>

namespace brisk {

namespace {

using enum FloatRoutine;

std::string_view labelOf(FloatRoutine routine) {
  constexpr std::array labels{"float_add",
                              "float_subtract",
                              "float_multiply",
                              "float_divide",
                              "float_from_signed",
                              "float_from_unsigned",
                              "float_from_signed_word",
                              "float_from_unsigned_word",
                              "float_to_integer",
                              "float_to_word",
                              "float_compare"};
  return labels[std::to_underlying(routine)];
}

/// A letter for each feature.
std::string suffixOf(const FloatFeatures& has) {
  return fmt::format("{}{}{}{}{}", has.adds ? "a" : "", has.multiplies ? "m" : "",
                     has.divides ? "d" : "", has.converts ? "c" : "",
                     has.multiplies && has.usesTables ? "t" : "");
}

std::string routineName(FloatRoutine routine, const FloatFeatures& features) {
  const bool standsAlone = routine >= FromSignedWord;
  return standsAlone ? fmt::format("__{}", labelOf(routine))
                     : fmt::format("__{}_{}", labelOf(routine), suffixOf(features));
}

std::vector<FloatRoutine> routinesFor(const FloatFeatures& has) {
  std::vector<FloatRoutine> routines;
  if (has.adds)
    routines = {Add, Subtract};
  if (has.multiplies)
    routines.push_back(Multiply);
  if (has.divides)
    routines.push_back(Divide);
  if (has.converts)
    routines.insert(routines.end(), {FromSigned, FromUnsigned});
  return routines;
}

RuntimeUnit roundingUnit(const FloatFeatures& has) {
  RuntimeUnit unit{.name = "__float_" + suffixOf(has), .frameSize = 18};
  unit.size = 60 + (has.adds ? 310 : 0) + (has.multiplies || has.divides ? 220 : 0) +
              (has.multiplies ? 110 : 0) + (has.divides ? 125 : 0) + (has.converts ? 100 : 0);
  unit.text =
      fmt::format("ADDS = {:d}\nMULTIPLIES = {:d}\nDIVIDES = {:d}\nCONVERTS = {:d}\n{}", has.adds,
                  has.multiplies, has.divides, has.converts, runtimeSource("float.s"));
  if (has.multiplies)
    unit.text += "multiply_mantissas:\n" + runtimeSource("multiply_mantissas.s");
  if (has.usesTables) {
    unit.text += runtimeSource("byte_products.s") + runtimeSource("float_multiply_fast.s");
    unit.size += 690;
    unit.tables = {"squares_low", "squares_high"};
  } else if (has.multiplies) {
    unit.text += "float_multiply = multiply_any\n";
  }
  for (const FloatRoutine routine : routinesFor(has))
    unit.text += fmt::format("{} = {}\n", routineName(routine, has), labelOf(routine));
  return unit;
}

} // namespace

void addFloatRoutines(Catalogue& catalogue) {
  constexpr unsigned featureCount = 5;
  for (unsigned set = 1; set < 1U << featureCount; ++set) {
    const FloatFeatures has{(set & 1) != 0, (set & 2) != 0, (set & 4) != 0, (set & 8) != 0,
                            (set & 16) != 0};
    if (has.usesTables && !has.multiplies)
      continue;
    const RuntimeUnit& unit = catalogue.add(roundingUnit(has));
    for (const FloatRoutine routine : routinesFor(has)) {
      const bool converts = routine == FromSigned || routine == FromUnsigned;
      catalogue.add({.name = routineName(routine, has),
                     .unit = &unit,
                     .arguments = converts ? inFrame(3, 1) + inFrame(0, 2) + inA()
                                           : inFrame(0, 3) + inFrame(13, 1) + inFrame(3, 3) + inA(),
                     .results = inFrame(0, 3) + inA()});
    }
  }
  for (const FloatRoutine routine : {FromSignedWord, FromUnsignedWord}) {
    const bool isSigned = routine == FromSignedWord;
    catalogue.add(
        routineName(routine, {}),
        {.text = fmt::format("SIGNED = {:d}\n{}", isSigned, runtimeSource("float_from_word.s")),
         .frameSize = 3,
         .size = isSigned ? 50U : 35U},
        {.arguments = inFrame(0, 1) + inA(), .results = inFrame(0, 2) + inA()});
  }
  catalogue.add(routineName(ToWord, {}),
                {.text = runtimeSource("float_to_word.s"), .frameSize = 3, .size = 70},
                {.arguments = inFrame(0, 2) + inA(), .results = inFrame(0, 1) + inA()});
  catalogue.add(routineName(ToInteger, {}),
                {.text = runtimeSource("float_to_integer.s"), .frameSize = 5, .size = 90},
                {.arguments = inFrame(1, 3) + inA(), .results = inFrame(0, 4)});
  catalogue.add(
      routineName(Compare, {}),
      {.text = runtimeSource("float_compare.s"), .frameSize = 8, .size = 100},
      {.arguments = inFrame(0, 7) + inA(), .results = inA(), .changesX = false, .changesY = false});
}

const RuntimeRoutine& floatRoutine(FloatRoutine routine, const FloatFeatures& features) {
  return *findRuntimeRoutine(routineName(routine, features));
}

} // namespace brisk
