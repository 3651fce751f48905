#include "driver/library/wide_values.h"

#include "driver/library/format_calls.h"

#include <algorithm>
#include <ranges>

namespace brisk {
namespace {

bool anyInstruction(const Module& module, const auto& holds) {
  return std::ranges::any_of(module.definedFunctions(), [&](const Function* function) {
    return std::ranges::any_of(function->instructions(), holds);
  });
}

bool isWide(const Value* value) {
  const Type type = value->type();
  return type.isFloat() || (type.isInteger() && type.bits() == 64);
}

bool isVariadicCall(const Instruction& instruction) {
  return instruction.op() == Op::Call && instruction.elementType().isVariadic();
}

/// Whether it is `scanf`, or one of its kin such as `vfscanf`.
bool isScanner(const Value* value) {
  const auto* function = value->as<Function>();
  return function != nullptr && !function->isDefined() && function->name().ends_with("scanf");
}

std::optional<std::vector<std::uint8_t>> constantFormatOf(const Instruction& use) {
  if (!isVariadicCall(use) || !isScanner(use.callee()) || use.elementType().parameters().empty())
    return std::nullopt;
  return constantString(use.arguments()[use.elementType().parameters().size() - 1]);
}

bool hasWideConversion(std::span<const std::uint8_t> format, const CharacterMap& characters) {
  bool isInConversion = false;
  unsigned longs = 0;
  for (const std::uint8_t byte : format) {
    const auto isOneOf = [&](std::string_view letters) {
      return std::ranges::contains(letters, byte, [&](char letter) {
        return characters[static_cast<std::uint8_t>(letter)];
      });
    };
    longs = isOneOf("l") ? longs + 1 : 0;
    if (isInConversion && (isOneOf("aAeEfFgG") || longs == 2))
      return true;
    isInConversion = isOneOf(isInConversion ? "*0123456789lL" : "%");
  }
  return false;
}

} // namespace

bool mayPrintWideValues(const Module& module) {
  return anyInstruction(module, [](const Instruction* call) {
    return isVariadicCall(*call) &&
           std::ranges::any_of(call->arguments().subspan(call->elementType().parameters().size()),
                               isWide);
  });
}

bool mayScanWideValues(const Module& module, const CharacterMap& characters) {
  return anyInstruction(module, [&](const Instruction* use) {
    if (std::ranges::none_of(use->operands(), isScanner))
      return false;
    const auto format = constantFormatOf(*use);
    return format ? hasWideConversion(*format, characters) : anyInstruction(module, isWide);
  });
}

} // namespace brisk
