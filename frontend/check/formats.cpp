#include "frontend/check/formats.h"

#include <algorithm>

namespace brisk::c {

namespace {

/// Each takes its format as its last named argument.
constexpr auto printers =
    std::to_array<std::string_view>({"printf", "fprintf", "sprintf", "snprintf", "cprintf"});
constexpr auto scanners = std::to_array<std::string_view>({"scanf", "fscanf", "sscanf", "cscanf"});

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

/// The same for scanf, which takes a pointer to that type.
CType typeStoredBy(Checker& c, std::string_view conversion) {
  const char letter = conversion.back();
  if (letter == 'c' || letter == 's' || letter == '[' || conversion.contains("hh"))
    return c.charType();
  return letter == 'n' ? typeWantedBy(c, std::string(conversion) + 'd')
                       : typeWantedBy(c, conversion);
}

/// What the format takes, in order, as far as it can be understood.
std::vector<Demand> demandsOf(Checker& c, std::string_view format, bool scans) {
  std::vector<Demand> demands;
  for (std::size_t start = format.find('%'); start != std::string_view::npos;) {
    const std::size_t end = format.find_first_not_of("-+ #0123456789.*hljztL", start + 1);
    if (end == std::string_view::npos)
      break;
    const std::string_view conversion = format.substr(start, end - start + 1);
    start = format.find('%', end + 1);
    if (scans && conversion.ends_with('['))
      start =
          format.find('%', format.find(']', end + (format.substr(end).starts_with("[^") ? 3 : 2)));
    if (conversion == "%%" || (scans && conversion.contains('*')))
      continue;
    const CType type = scans ? typeStoredBy(c, conversion) : typeWantedBy(c, conversion);
    if (!type.isValid())
      break;
    demands.insert(demands.end(), std::ranges::count(conversion, '*'),
                   {conversion, c.types.intType()});
    demands.push_back({conversion, type});
  }
  return demands;
}

bool differs(CType given, CType wanted) {
  return given.size() != wanted.size() || given.isFloat() != wanted.isFloat();
}

/// Addresses are commonly printed as numbers, which does no harm.
void checkPrinted(Checker& c, const Demand& demand, const Expr& argument) {
  if (differs(argument.type, demand.type))
    c.warn("format", argument.where, "'{}' takes the {}-byte '{}', but this is the {}-byte '{}'",
           demand.conversion, demand.type.size(), spell(demand.type), argument.type.size(),
           spell(argument.type));
}

void checkScanned(Checker& c, const Demand& demand, const Expr& argument) {
  const CType type = argument.type;
  if (!type.isPointer() || (type.pointee().isScalar() && differs(type.pointee(), demand.type)))
    c.warn("format", argument.where, "'{}' takes a pointer to the {}-byte '{}', but this is '{}'",
           demand.conversion, demand.type.size(), spell(demand.type), spell(type));
}

} // namespace

void checkFormat(Checker& c, const Call& call) {
  const Symbol* callee = directCallee(call);
  const std::size_t named = call.callee->type.pointee().signature().parameters.size();
  const bool scans = callee != nullptr && std::ranges::contains(scanners, callee->name);
  if (callee == nullptr || named == 0 || !(scans || std::ranges::contains(printers, callee->name)))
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
  for (const Demand& demand : demandsOf(c, source.substr(0, source.find('\0')), scans)) {
    if (index == call.arguments.size())
      return c.warn("format", format->where, "'{}' has no argument", demand.conversion);
    if (const Expr& argument = *call.arguments[index++]; argument.isValid())
      (scans ? checkScanned : checkPrinted)(c, demand, argument);
  }
}

} // namespace brisk::c
