#include "frontend/check/formats.h"

#include <algorithm>

namespace brisk::c {

namespace {

/// Each takes its format as its last named argument.
constexpr auto printers =
    std::to_array<std::string_view>({"printf", "fprintf", "sprintf", "snprintf", "cprintf"});

struct Demand {
  std::string_view conversion; ///< Such as `%04lx`.
  CType type;
};

/// Invalid when it is no conversion that C knows.
CType typeWantedBy(Checker& c, std::string_view conversion) {
  const char letter = conversion.back();
  if (std::string_view("aAeEfFgG").contains(letter))
    return c.types.arithmetic(Rank::Double);
  if (letter == 's' || letter == 'p' || letter == 'n')
    return c.types.pointerTo(letter == 's' ? c.charType() : c.types.voidType());
  if (!std::string_view("cdiouxX").contains(letter))
    return {};
  // cc65's `intmax_t` is `long`.
  const auto longs = std::ranges::count(conversion, 'l') + std::ranges::count(conversion, 'j');
  return c.types.arithmetic(longs == 0 ? Rank::Int : longs == 1 ? Rank::Long : Rank::LongLong);
}

/// What the format takes, in order, as far as it can be understood.
std::vector<Demand> demandsOf(Checker& c, std::string_view format) {
  std::vector<Demand> demands;
  for (std::size_t start = format.find('%'); start != std::string_view::npos;) {
    const std::size_t end = format.find_first_not_of("-+ #0123456789.*hljztL", start + 1);
    if (end == std::string_view::npos)
      break;
    const std::string_view conversion = format.substr(start, end - start + 1);
    start = format.find('%', end + 1);
    if (conversion == "%%")
      continue;
    const CType type = typeWantedBy(c, conversion);
    if (!type.isValid())
      break;
    demands.insert(demands.end(), std::ranges::count(conversion, '*'),
                   {conversion, c.types.intType()});
    demands.push_back({conversion, type});
  }
  return demands;
}

} // namespace

void checkFormat(Checker& c, const Call& call) {
  const Symbol* callee = directCallee(call);
  const std::size_t named = call.callee->type.pointee().signature().parameters.size();
  if (callee == nullptr || named == 0 || !std::ranges::contains(printers, callee->name))
    return;
  const Expr* format = call.arguments[named - 1];
  while (const auto* conversion = format->as<Conversion>())
    format = conversion->operand;
  const Expr* array = decayedArray(*format);
  const StringLiteral* text = array != nullptr ? textOf(array) : nullptr;
  if (text == nullptr)
    return;

  std::size_t index = named;
  const std::string_view source = text->source;
  for (const auto& [conversion, type] : demandsOf(c, source.substr(0, source.find('\0')))) {
    if (index == call.arguments.size())
      return c.warn("format", format->where, "'{}' has no argument", conversion);
    const Expr& argument = *call.arguments[index++];
    // Addresses are commonly printed as numbers, which does no harm.
    if (argument.isValid() &&
        (argument.type.size() != type.size() || argument.type.isFloat() != type.isFloat()))
      c.warn("format", argument.where, "'{}' takes the {}-byte '{}', but this is the {}-byte '{}'",
             conversion, type.size(), spell(type), argument.type.size(), spell(argument.type));
  }
}

} // namespace brisk::c
