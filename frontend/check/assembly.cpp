#include "frontend/check/assembly.h"

#include "frontend/check/assembly_reader.h"
#include "frontend/check/constants.h"
#include "frontend/check/conversions.h"
#include "frontend/check/statements.h"

#include <algorithm>

namespace brisk::c {

namespace {

using Piece = AssemblyLine::Piece;

/// Moves text from the format to the pieces, up to a specifier that takes an argument.
OpenAssembly advanced(Checker& c, OpenAssembly assembly) {
  std::string& format = assembly.format;
  while (!format.empty() && (format[0] != '%' || format.starts_with("%%"))) {
    const std::size_t length = format[0] == '%' ? 1 : std::min(format.find('%'), format.size());
    appendText(assembly.pieces, format.substr(0, length));
    format.erase(0, format[0] == '%' ? 2 : length);
  }
  c.awaitsBareWord = format.starts_with("%g") || format.starts_with("%s");
  return assembly;
}

/// Empty, as for the functions below, after an error.
std::optional<Piece> number(Checker& c, const Expr* argument, unsigned bits) {
  const Expr* value = valueOf(c, argument);
  const auto known = value->type.isFloat() ? std::nullopt : staticValue(*value);
  if (!known || known->base != nullptr)
    c.error(argument->where, "this argument must be an integer constant");
  else if (known->offset >= mpz_class(1) << bits || known->offset < -(mpz_class(1) << (bits - 1)))
    c.error(argument->where, "{} does not fit in {} bits", known->offset.get_str(), bits);
  else
    return fmt::format("${:0{}X}", wrapUnsigned(known->offset, bits).get_ui(), bits / 4);
  return std::nullopt;
}

std::optional<Piece> labelOf(Checker& c, const Expr& argument) {
  const auto* reference = argument.as<Reference>();
  Symbol* symbol = reference != nullptr ? reference->symbol : nullptr;
  if (symbol == nullptr || (symbol->kind == SymbolKind::Automatic && !symbol->isRegister &&
                            !c.function->definition.hasStaticLocals)) {
    c.error(argument.where, "'%v' needs a function, or a global, static or register variable");
    return std::nullopt;
  }
  symbol->needsLabel = true;
  return symbol;
}

std::optional<Piece> offsetOf(Checker& c, const Expr& argument) {
  const auto* reference = argument.as<Reference>();
  const FunctionDefinition& definition = c.function->definition;
  if (reference == nullptr || reference->symbol->kind != SymbolKind::Automatic)
    c.error(argument.where, "'%o' needs a local variable or a parameter");
  else if (definition.signature.isVariadic &&
           std::ranges::contains(definition.parameters, reference->symbol))
    c.error(argument.where, "a variadic function's parameters have no fixed offset");
  else
    return FrameOffset{reference->symbol};
  return std::nullopt;
}

std::optional<Piece> formatted(Checker& c, char specifier, const Expr* argument) {
  const StringLiteral* text = textOf(argument);
  switch (specifier) {
  case 'b': return number(c, argument, 8);
  case 'w': return number(c, argument, 16);
  case 'l': return number(c, argument, 32);
  case 'v': return labelOf(c, *argument);
  case 'o': return offsetOf(c, *argument);
  case 's': return text != nullptr ? text->source : number(c, argument, 32);
  case 'g': c.error(argument->where, "'%g' needs the name of a label"); break;
  case '\0': c.error(argument->where, "the format has no specifier for this argument"); break;
  default: c.error(argument->where, "'%{}' is not a format specifier", specifier);
  }
  return std::nullopt;
}

OpenAssembly withPiece(Checker& c, OpenAssembly assembly, const std::optional<Piece>& piece) {
  assembly.isBroken |= !piece;
  if (const auto* text = piece ? std::get_if<std::string>(&*piece) : nullptr)
    appendText(assembly.pieces, *text);
  else if (piece)
    assembly.pieces.push_back(*piece);
  assembly.format.erase(0, 2);
  return advanced(c, std::move(assembly));
}

/// Whether the piece relies on the C stack holding cc65's frame, as `(sp),y` and `ldaxysp` do.
bool reachesFrame(const Piece& piece) {
  const auto* word = std::get_if<const Label*>(&piece);
  if (word == nullptr)
    return std::holds_alternative<FrameOffset>(piece);
  const std::string& name = (*word)->name;
  return name.ends_with("sp") || name.starts_with("incsp") || name.starts_with("pop");
}

} // namespace

OpenAssembly beginAssembly(Checker& c, const StringLiteral& format, SourceLocation where) {
  if (!c.function)
    c.error(where, "inline assembly must be inside a function");
  return advanced(c, {.format = format.source, .where = where, .isBroken = !c.function});
}

OpenAssembly addArgument(Checker& c, OpenAssembly assembly, const Expr* argument) {
  const char specifier = assembly.format.size() < 2 ? '\0' : assembly.format[1];
  const auto piece =
      argument->isValid() && !assembly.isBroken ? formatted(c, specifier, argument) : std::nullopt;
  return withPiece(c, std::move(assembly), piece);
}

OpenAssembly addArgument(Checker& c, OpenAssembly assembly, Name word) {
  std::optional<Piece> piece = std::string(word.text);
  if (assembly.format.starts_with("%g") && !assembly.isBroken)
    piece = &useLabel(c, word);
  return withPiece(c, std::move(assembly), piece);
}

const Expr* endAssembly(Checker& c, const OpenAssembly& assembly) {
  c.awaitsBareWord = false;
  if (assembly.isBroken || !c.function)
    return c.invalid();
  if (!assembly.format.empty())
    return c.reject(assembly.where, "'{}' has no argument", assembly.format.substr(0, 2));
  Assembly text = readAssembly(c, assembly.pieces, assembly.where);
  FunctionDefinition& definition = c.function->definition;
  definition.hasAssembly = true;
  for (const auto& part : text.parts)
    if (const auto* line = std::get_if<AssemblyLine>(&part))
      definition.needsFrame |= std::ranges::any_of(line->operand, reachesFrame);
  return c.make(std::move(text), c.types.voidType(), assembly.where);
}

void resolveAssemblyNames(Checker& c) {
  for (Label& word : c.unit.labels) {
    if (word.isDefined || !word.name.starts_with('_') || word.name.starts_with("__"))
      continue;
    const Name name{std::string_view(word.name).substr(1), word.where};
    Symbol*& global = c.linked[name.text];
    if (global == nullptr) {
      global = &c.addSymbol(SymbolKind::Static, name, c.types.voidType());
      global->isExternal = true;
    }
    global->isUsed = true;
    word.global = global;
  }
}

} // namespace brisk::c
