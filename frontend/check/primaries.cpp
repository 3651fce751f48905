#include "frontend/check/primaries.h"

#include "frontend/check/conversions.h"
#include "frontend/check/declarations.h"
#include "frontend/check/spelling.h"

namespace brisk::c {

namespace {

Symbol& addText(Checker& c, StringLiteral text, SourceLocation where) {
  const CType type = c.types.arrayOf(c.charType(), text.bytes.size() + 1);
  if (type.size() > largestObject)
    c.error(where, "this string is longer than {} bytes", largestObject);
  Symbol& symbol = c.addSymbol(SymbolKind::Static, {{}, where}, type);
  symbol.text = std::move(text);
  symbol.isWritableText = c.settings.writableStrings.value;
  return symbol;
}

Symbol& functionName(Checker& c, OpenFunction& function, SourceLocation where) {
  if (function.nameText == nullptr) {
    StringLiteral text{std::string(function.symbol->name)};
    for (const unsigned char letter : text.source)
      text.bytes.push_back(c.settings.characterMap[letter]);
    function.nameText = &addText(c, std::move(text), where);
    function.nameText->type = function.nameText->type.with({.isConst = true});
  }
  return *function.nameText;
}

std::string hintFor(Checker& c, std::string_view unknown, bool isType) {
  if (const Tag* tag = isType ? c.scopes.findTag(unknown) : nullptr)
    return fmt::format("; did you mean '{}'?", spell(tag->type));
  if (const std::string_view header = headerDeclaring(unknown); !header.empty())
    return fmt::format("; did you forget '#include <{}>'?", header);
  std::vector<std::string_view> candidates;
  if (isType)
    candidates = {"char", "int", "long", "short", "signed", "unsigned", "void", "return", "static"};
  else
    candidates = {"break", "continue", "else", "return", "sizeof", "switch", "while"};
  for (const Symbol* symbol : c.scopes.visibleSymbols())
    if ((symbol->kind == SymbolKind::Typedef) == isType)
      candidates.push_back(symbol->name);
  return suggestion(unknown, candidates);
}

} // namespace

const Expr* reference(Checker& c, Name name) {
  Symbol* symbol = c.scopes.find(name.text);
  if (symbol == nullptr && name.text == "__func__" && c.function)
    symbol = &functionName(c, *c.function, name.where);
  if (symbol == nullptr && name.text == "__varargs__" && c.function) {
    FunctionDefinition& definition = c.function->definition;
    if (!definition.signature.isVariadic)
      return c.reject(name.where, "'va_start' needs a function that takes '...'");
    if (definition.varArgs == nullptr)
      definition.varArgs =
          &c.addSymbol(SymbolKind::Automatic, name, c.types.arithmetic(Rank::Char, false));
    symbol = definition.varArgs;
  }
  if (symbol == nullptr) {
    reportUnknownName(c, name, false);
    return c.invalid();
  }
  symbol->isUsed = true;
  if (symbol->kind == SymbolKind::Enumerator)
    return c.constant(symbol->value, symbol->type, name.where);
  return c.make(Reference{symbol}, symbol->type, name.where);
}

const Expr* calledName(Checker& c, Name name) {
  if (c.options.standard == Standard::C89 && c.scopes.find(name.text) == nullptr)
    declareImplicitly(c, name);
  return reference(c, name);
}

const Expr* characterConstant(Checker& c, const StringLiteral& characters, SourceLocation where) {
  const std::vector<std::uint8_t>& bytes = characters.bytes;
  const CType type = c.types.intType();
  if (bytes.size() == 1)
    return c.constant(c.charType().wrap(bytes[0]), type, where);
  if (bytes.size() != 2)
    return c.reject(where, "a character constant holds one character, not {}", bytes.size());
  c.warn("multichar", where, "this character constant holds two characters");
  return c.constant(type.wrap(bytes[0] << 8 | bytes[1]), type, where);
}

const Expr* stringLiteral(Checker& c, StringLiteral text, SourceLocation where) {
  Symbol& symbol = addText(c, std::move(text), where);
  return c.make(Reference{&symbol}, symbol.type, where);
}

const Expr* registers(Checker& c, Rank rank, SourceLocation where) {
  return c.make(Registers{}, c.types.arithmetic(rank, false), where);
}

const Expr* cast(Checker& c, CType type, const Expr* operand, SourceLocation where) {
  const Expr* value = valueOf(c, operand);
  const CType from = value->type;
  if (!type.isValid() || !from.isValid())
    return c.invalid();
  // cc65 takes it so, and its headers for GEOS rely on that.
  if (type.isArray() && c.options.standard == Standard::Cc65)
    type = c.types.pointerTo(type.element());
  const bool mixesFloatAndPointer =
      (from.isFloat() && type.isPointer()) || (from.isPointer() && type.isFloat());
  const bool isBetweenScalars = from.isScalar() && type.isScalar() && type.isComplete();
  const bool keepsRecord = type.isRecord() && type.sharesShapeWith(from);
  if (!type.isVoid() && !keepsRecord && (!isBetweenScalars || mixesFloatAndPointer))
    return c.reject(where, "cannot cast '{}' to '{}'", spell(from), spell(type));
  const Expr* result = convert(c, value, type, true);
  return c.make(result->node, result->type, where);
}

const Expr* sizeOf(Checker& c, CType type, SourceLocation where) {
  if (!type.isValid())
    return c.invalid();
  if (!type.isComplete())
    return c.reject(where, "the size of '{}' is not known", spell(type));
  return c.constant(type.size(), c.types.sizeType(), where);
}

const Expr* sizeOf(Checker& c, const Expr* operand, SourceLocation where) {
  if (operand->as<MemberAccess>() != nullptr && operand->bitField())
    return c.reject(where, "a bit-field has no size in bytes");
  const auto* named = operand->as<Reference>();
  if (named != nullptr && operand->type.isVoid() && named->symbol->initializer)
    return c.constant(named->symbol->initializer->size, c.types.sizeType(), where);
  return sizeOf(c, operand->type, where);
}

void placeStrings(Checker& c, std::size_t firstSymbol) {
  for (std::size_t index = firstSymbol; index < c.unit.symbols.size(); ++index) {
    Symbol& symbol = c.unit.symbols[index];
    if (symbol.text && !std::exchange(symbol.isDefined, true))
      symbol.segment = (symbol.isWritableText ? c.settings.data : c.settings.rodata).value.name;
  }
}

void reportUnknownName(Checker& c, Name name, bool isType) {
  if (!c.excusedNames.insert(name.text).second)
    return;
  // Each hint looks at every name, and nobody reads so far.
  constexpr unsigned mostHints = 100;
  const std::string hint =
      c.diagnostics.errorCount() < mostHints ? hintFor(c, name.text, isType) : "";
  if (isType)
    c.error(name.where, "unknown type name '{}'{}", name.text, hint);
  else
    c.error(name.where, "'{}' is not declared{}", name.text, hint);
}

} // namespace brisk::c
