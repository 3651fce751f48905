#include "ir/text/type_printer.h"

#include <fmt/format.h>

#include <algorithm>

namespace brisk {

namespace {

/// A type that takes more nodes than this to spell out is given a name. Otherwise shared parts
/// could make the text exponentially long, and deep nesting could overflow the stack.
constexpr int longestSpelling = 40;

bool isSpeltWithin(Type type, int& budget, std::vector<Type>& enclosing) {
  if (--budget < 0)
    return false;
  if (!type.name().empty() || std::ranges::contains(enclosing, type))
    return true;
  enclosing.push_back(type);
  const bool fits = std::ranges::all_of(
      type.parts(), [&](Type part) { return isSpeltWithin(part, budget, enclosing); });
  enclosing.pop_back();
  return fits;
}

bool needsName(Type type) {
  int budget = longestSpelling;
  std::vector<Type> enclosing;
  return type.isOpaque() || !type.name().empty() || !isSpeltWithin(type, budget, enclosing);
}

} // namespace

std::string spell(Type type) { return TypePrinter().spell(type); }

std::string TypePrinter::spell(Type type) {
  if (!type)
    return "<none>";
  const auto [entry, isNew] = names_.try_emplace(type.id());
  if (isNew && needsName(type)) {
    const std::string fallback = type.isOpaque() ? "opaque" : "type";
    entry->second = '%' + quoteName(scope_.claim(type.name().empty() ? fallback : type.name()));
    named_.push_back(type);
  }
  if (!entry->second.empty())
    return entry->second;
  if (const auto outer = std::ranges::find(enclosing_, type); outer != enclosing_.end())
    return fmt::format("\\{}", enclosing_.end() - outer);
  return spellOut(type);
}

std::string TypePrinter::definitions(std::string (*comment)(Type)) {
  std::string text;
  // Spelling a definition may name further types.
  for (std::size_t next = 0; next != named_.size();) {
    const Type type = named_[next++];
    text += fmt::format("{} = type {}{}\n", spell(type), spellOut(type),
                        comment != nullptr ? comment(type) : "");
  }
  return text;
}

std::string TypePrinter::spellOut(Type type) {
  enclosing_.push_back(type);
  std::vector<std::string> parts;
  for (const Type part : type.parts())
    parts.push_back(spell(part));
  enclosing_.pop_back();

  switch (type.kind()) {
  case TypeKind::Void: return "void";
  case TypeKind::Label: return "label";
  case TypeKind::Float: return "float";
  case TypeKind::Opaque: return "opaque";
  case TypeKind::Integer: return fmt::format("i{}", type.bits());
  case TypeKind::Array: return fmt::format("[{} x {}]", type.count(), parts[0]);
  case TypeKind::Struct:
    return parts.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(parts, ", "));
  case TypeKind::Pointer:
    return parts[0] + (type.addressSpace() == AddressSpace::ZeroPage ? " zeropage*" : "*");
  case TypeKind::Function: break;
  }
  if (type.isVariadic())
    parts.emplace_back("...");
  return fmt::format("{} ({}){}", parts[0], fmt::join(parts.begin() + 1, parts.end(), ", "),
                     type.convention() == Convention::Cdecl ? " cdecl" : "");
}

} // namespace brisk
