#include "frontend/check/declarations.h"

#include "frontend/check/assembly.h"
#include "frontend/check/conversions.h"
#include "frontend/check/declarators.h"
#include "frontend/check/functions.h"
#include "frontend/check/initializers.h"
#include "frontend/check/primaries.h"
#include "frontend/check/statements.h"
#include "frontend/check/tags.h"

#include <algorithm>

namespace brisk::c {

namespace {

Symbol& bind(Checker& c, Symbol& symbol) {
  return *(c.scopes.current().symbols[symbol.name] = &symbol);
}

Symbol& declareWithoutLinkage(Checker& c, SymbolKind kind, Name name, CType type) {
  if (Symbol* earlier = c.scopes.findInCurrent(name.text)) {
    const bool areTypedefs = kind == SymbolKind::Typedef && earlier->kind == kind;
    if (areTypedefs && (name.text == "_Bool" || areCompatible(earlier->type, type)))
      return *earlier;
    c.reportRedefinition(name, earlier->where);
  }
  Symbol& symbol = bind(c, c.addSymbol(kind, name, type));
  if (c.function && symbol.isObject()) {
    symbol.enclosingFunction = c.function->symbol;
    c.function->definition.locals.push_back(&symbol);
  }
  return symbol;
}

/// Whether a declaration with linkage may name the same thing as an earlier one.
bool agreesWithEarlier(Checker& c, Symbol& earlier, Name name, CType type, Storage storage) {
  if (!areCompatible(earlier.type, type)) {
    c.error(name.where, "'{}' is declared as '{}', but was '{}'", name.text, spell(type),
            spell(earlier.type))
        .note(earlier.where, "it was declared here");
    return false;
  }
  const bool inheritsLinkage =
      storage == Storage::Extern || (storage == Storage::None && type.isFunction());
  if (!inheritsLinkage && earlier.isExternal != (storage != Storage::Static)) {
    c.refuseOrWarn("cc65-laxity", name.where, "'{}' is 'static' in only one of its declarations",
                   name.text);
    earlier.isExternal = true; // As in cc65.
  }
  return earlier.type.isValid() && type.isValid();
}

Symbol& declareWithLinkage(Checker& c, Name name, CType type, Storage storage) {
  Symbol*& linked = c.linked[name.text];
  const Symbol* inScope = c.scopes.findInCurrent(name.text);
  if (inScope != nullptr && inScope != linked)
    c.reportRedefinition(name, inScope->where);
  if (linked != nullptr && agreesWithEarlier(c, *linked, name, type, storage)) {
    linked->type = c.types.composite(linked->type, type);
  } else {
    linked =
        &c.addSymbol(type.isFunction() ? SymbolKind::Function : SymbolKind::Static, name, type);
    linked->isExternal = storage != Storage::Static;
    linked->isInlineOnly = true;
  }
  return bind(c, *linked);
}

/// cc65's start-up code pushes both of `main`'s arguments.
CType typeOfMain(Checker& c, CType type, Name name) {
  Signature signature = type.signature();
  if (!signature.result.isVoid() && !signature.result.isInteger())
    c.error(name.where, "'main' must return 'int'");
  signature.convention = Convention::Cdecl;
  return c.types.function(std::move(signature));
}

Storage checkedStorage(Checker& c, const Specifiers& specifiers, CType type) {
  const Storage storage = specifiers.storage;
  if (storage >= Storage::Auto && (c.scopes.isAtFileScope() || type.isFunction()))
    c.error(specifiers.where, "only a local variable can be 'auto' or 'register'");
  else if (storage == Storage::Static && type.isFunction() && !c.scopes.isAtFileScope())
    c.error(specifiers.where, "a function declared inside another cannot be 'static'");
  else
    return storage;
  return Storage::None;
}

Symbol& declareSymbol(Checker& c, const Specifiers& specifiers, const Declarator& declarator) {
  const Name name = declarator.name;
  CType type = typeOf(c, specifiers, declarator);
  const Storage storage = checkedStorage(c, specifiers, type);
  if (specifiers.isInline && type.isValid() && (!type.isFunction() || storage == Storage::Typedef))
    c.error(specifiers.where, "only a function can be 'inline'");
  if (storage == Storage::Typedef)
    return declareWithoutLinkage(c, SymbolKind::Typedef, name, type);
  if (type.isFunction() && name.text == "main" && storage != Storage::Static)
    type = typeOfMain(c, type, name);
  else if (name.text == "main" && c.scopes.isAtFileScope() && storage != Storage::Static &&
           type.isValid())
    c.warn("main", name.where, "'main' is not a function, so the program would run its bytes");
  if (c.scopes.isAtFileScope() || type.isFunction() || storage == Storage::Extern)
    return declareWithLinkage(c, name, type, storage);
  const SymbolKind kind = storage == Storage::Static ? SymbolKind::Static : SymbolKind::Automatic;
  Symbol& local = declareWithoutLinkage(c, kind, name, type);
  local.isRegister = storage == Storage::Register;
  return local;
}

void requireSize(Checker& c, Symbol& object) {
  if (!object.type.isValid() || object.type.isComplete() || object.initializer)
    return;
  c.error(object.where, "'{}' is of type '{}', whose size is not known", object.name,
          spell(object.type));
  object.type = {};
}

const Segment& segmentFor(const Settings& settings, const Symbol& symbol) {
  if (symbol.kind == SymbolKind::Function)
    return settings.code.value;
  if (!symbol.initializer)
    return settings.bss.value;
  return symbol.type.qualifiers().isConst ? settings.rodata.value : settings.data.value;
}

void checkUse(Checker& c, const Symbol& symbol) {
  const bool isFunction = symbol.kind == SymbolKind::Function;
  if (symbol.isExternal || !symbol.type.isValid())
    return;
  if (isFunction && symbol.isUsed && !symbol.isDefined)
    c.error(symbol.where, "the static function '{}' is used but never defined", symbol.name);
  else if (isFunction && symbol.isDefined && !symbol.isUsed && !symbol.mayBeUnused &&
           !symbol.isInline)
    c.warn("unused-func", symbol.where, "'{}' is defined but never used", symbol.name);
}

} // namespace

Declaration declare(Checker& c, Declared declared) {
  resolve(c, declared.specifiers);
  return declareNext(c, {std::move(declared.specifiers)}, std::move(declared.declarator));
}

Declaration declareNext(Checker& c, Declaration declaration, Declarator declarator) {
  const Specifiers& specifiers = declaration.specifiers;
  if (c.function && !c.function->oldStyleNames.empty()) {
    declaration.latest = declareOldStyleParameter(c, {specifiers, std::move(declarator)});
    return declaration;
  }
  Symbol& symbol = declareSymbol(c, specifiers, declarator);
  const Attributes attributes = specifiers.attributes | declarator.attributes;
  symbol.isNoReturn |= attributes.isNoReturn;
  symbol.mayBeUnused |= attributes.mayBeUnused;
  symbol.isInline |= specifiers.isInline;
  if (c.scopes.isAtFileScope())
    symbol.isInlineOnly &= specifiers.isInline && specifiers.storage != Storage::Extern;
  if (symbol.kind == SymbolKind::Function && c.settings.wrapper.value.trampoline != nullptr)
    symbol.wrapper = c.settings.wrapper.value;
  declaration.latest = &symbol;
  return declaration;
}

Declaration endDeclarator(Checker& c, Declaration declaration) {
  Symbol& symbol = *declaration.latest;
  if (!symbol.isObject() || declaration.specifiers.storage == Storage::Extern)
    return declaration;
  if (!c.scopes.isAtFileScope())
    requireSize(c, symbol);
  if (symbol.kind == SymbolKind::Static && !symbol.isDefined)
    define(c, symbol);
  else if (symbol.isDefined && !symbol.initializer && symbol.segment != c.settings.bss.value.name)
    c.error(declaration.specifiers.where, "'{}' was defined in another segment", symbol.name);
  return declaration;
}

Declaration endDeclarator(Checker& c, Declaration declaration,
                          const InitializerSyntax& initializer) {
  Symbol& symbol = *declaration.latest;
  const bool isLocalExtern =
      declaration.specifiers.storage == Storage::Extern && !c.scopes.isAtFileScope();
  if (!symbol.isObject() || isLocalExtern || (c.function && !c.function->oldStyleNames.empty())) {
    c.error(initializer.where, "this declaration of '{}' cannot have an initialiser", symbol.name);
  } else if (symbol.initializer) {
    c.reportRedefinition({symbol.name, initializer.where}, symbol.where);
  } else {
    initialize(c, symbol, initializer);
    if (symbol.kind == SymbolKind::Static)
      define(c, symbol);
    else
      declaration.statements.push_back(makeStatement(c, Initialize{&symbol}, symbol.where));
  }
  return declaration;
}

const Stmt* declareNothing(Checker& c, const Specifiers& specifiers) {
  if (!specifiers.mentionedTag.text.empty())
    redeclareTag(c, specifiers.mentionedTag);
  else if (!specifiers.type || specifiers.isTypedefName)
    c.warn("empty-declaration", specifiers.where, "this declares nothing");
  return compound(c, {}, specifiers.where);
}

void declareImplicitly(Checker& c, Name name) {
  if (const auto earlier = c.linked.find(name.text); earlier != c.linked.end()) {
    bind(c, *earlier->second);
    return;
  }
  c.warn("implicit-function", name.where, "'{}' is called without being declared", name.text);
  const Signature signature{
      .result = c.types.intType(), .hasPrototype = false, .convention = defaultConvention(c)};
  declareWithLinkage(c, name, c.types.function(signature), Storage::Extern);
}

const Expr* compoundLiteral(Checker& c, CType type, const InitializerSyntax& initializer,
                            SourceLocation where) {
  Symbol& object =
      c.addSymbol(c.function ? SymbolKind::Automatic : SymbolKind::Static, {{}, where}, type);
  initialize(c, object, initializer);
  if (!c.function) {
    define(c, object);
    return c.make(Reference{&object}, object.type, where);
  }
  return c.make(CompoundLiteral{&object}, object.type, where);
}

void staticAssertion(Checker& c, const Expr* test, const StringLiteral& message,
                     SourceLocation where) {
  if (integerConstant(c, test, "a static assertion") == 0)
    c.error(where, "static assertion failed{}{}", message.source.empty() ? "" : ": ",
            message.source);
}

void define(Checker& c, Symbol& symbol) {
  if (std::exchange(symbol.isDefined, true))
    std::erase(c.unit.definitions, &symbol);
  c.unit.definitions.push_back(&symbol);
  const Segment& segment = segmentFor(c.settings, symbol);
  symbol.segment = segment.name;
  symbol.isInZeroPageSegment = segment.isZeroPage;
}

void endUnit(Checker& c) {
  resolveAssemblyNames(c);
  for (Symbol* symbol : c.unit.definitions) {
    const CType type = symbol->type;
    if (type.isArray() && !type.count() && type.element().isComplete()) {
      c.warn("tentative-array", symbol->where, "'{}' has no size, so it gets one element",
             symbol->name);
      symbol->type = c.types.arrayOf(type.element(), 1);
    }
    if (symbol->isObject())
      requireSize(c, *symbol);
  }
  // What looks unused or undefined may have been skipped after an error.
  if (!c.diagnostics.hasErrors())
    for (const Symbol& symbol : c.unit.symbols)
      checkUse(c, symbol);
  placeStrings(c, 0);
}

} // namespace brisk::c
