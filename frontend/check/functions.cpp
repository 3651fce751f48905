#include "frontend/check/functions.h"

#include "frontend/check/declarations.h"
#include "frontend/check/declarators.h"
#include "frontend/check/primaries.h"
#include "frontend/check/spelling.h"
#include "frontend/check/statements.h"

#include <algorithm>
#include <memory>

namespace brisk::c {

namespace {

/// A function whose definition is checked but leads nowhere.
Symbol& standIn(Checker& c, const Symbol& symbol) {
  return c.addSymbol(SymbolKind::Function, {symbol.name, symbol.where}, symbol.type);
}

Symbol& declareDefined(Checker& c, Declared head) {
  const Name name = head.declarator.name;
  const bool hasParameterList = head.declarator.outermost<FunctionStep>() != nullptr;
  Symbol& symbol = *declare(c, std::move(head)).latest;
  if (!hasParameterList || symbol.kind == SymbolKind::Typedef) {
    c.error(name.where, "'{}' has a body but is not declared as a function", name.text);
    return c.addSymbol(SymbolKind::Function, name, {});
  }
  if (symbol.isDefined) {
    c.reportRedefinition(name, symbol.where);
    return standIn(c, symbol);
  }
  if (!symbol.type.isValid())
    return standIn(c, symbol);
  symbol.where = name.where;
  define(c, symbol);
  return symbol;
}

/// Old-style arguments arrive promoted, unless an earlier prototype says how.
void settleOldStyleParameters(Checker& c, OpenFunction& function) {
  Signature& signature = function.definition.signature;
  std::vector<Symbol*>& parameters = function.definition.parameters;
  std::vector<CType> arriving;
  for (const Name name : std::exchange(function.oldStyleNames, {})) {
    Symbol* parameter = c.scopes.findInCurrent(name.text);
    if (parameter == nullptr)
      parameter = declareParameter(c, {{.where = name.where}, {.name = name}});
    else if (std::ranges::contains(parameters, parameter))
      c.reportRedefinition(name, parameter->where);
    parameters.push_back(parameter);
    arriving.push_back(c.types.promoted(parameter->type));
  }
  if (!signature.hasPrototype) {
    signature.parameters = std::move(arriving);
    return;
  }
  const auto matches = [&](CType declared, const Symbol* parameter) {
    return areCompatible(c.types.promoted(declared), c.types.promoted(parameter->type)) ||
           (declared.isFloat() && parameter->type.isFloat());
  };
  if (function.symbol->type.isValid() &&
      !std::ranges::equal(signature.parameters, parameters, matches))
    c.error(function.symbol->where, "the parameters of '{}' do not match its prototype, '{}'",
            function.symbol->name, spell(function.symbol->type));
}

void checkLabels(Checker& c, const OpenFunction& function) {
  std::vector<std::string_view> defined;
  for (const auto& [name, label] : function.labels)
    if (label->isDefined)
      defined.push_back(name);
  for (const auto& [name, label] : function.labels)
    if (!label->isDefined && !c.excusedNames.contains(name))
      c.error(label->where, "the label '{}' is not defined{}", name, suggestion(name, defined));
}

} // namespace

Nesting beginFunction(Checker& c, Declared head) {
  FunctionStep step;
  if (auto* written = head.declarator.outermost<FunctionStep>()) {
    step = *written;
    written->oldStyleNames.clear();
  }
  Symbol& symbol = declareDefined(c, std::move(head));
  OpenFunction& function = c.function.emplace();
  function.symbol = &symbol;
  function.firstSymbol = c.unit.symbols.size();
  function.oldStyleNames = std::move(step.oldStyleNames);
  function.hasPrototype = step.hasPrototype;
  function.definition.hasStaticLocals = c.settings.staticLocals.value;
  function.definition.parameters = std::move(step.parameters);
  if (symbol.type.isValid())
    function.definition.signature = symbol.type.signature();

  const auto scope = std::make_shared<Nesting>(c.scopes.open());
  c.scopes.current() = std::move(step.scope);
  return Nesting([&c, scope] { c.function.reset(); });
}

Nesting beginOldStyleFunction(Checker& c, Declared head) {
  const auto* step = head.declarator.outermost<FunctionStep>();
  return step != nullptr && !step->oldStyleNames.empty() ? beginFunction(c, std::move(head))
                                                         : Nesting();
}

Symbol* declareOldStyleParameter(Checker& c, Declared parameter) {
  const Name name = parameter.declarator.name;
  if (!std::ranges::contains(c.function->oldStyleNames, name.text, &Name::text))
    c.error(name.where, "'{}' is not in the list of parameters", name.text);
  return declareParameter(c, std::move(parameter));
}

void beginBody(Checker& c) {
  OpenFunction& function = *c.function;
  if (!function.hasPrototype)
    settleOldStyleParameters(c, function);
  for (Symbol* parameter : function.definition.parameters) {
    parameter->enclosingFunction = function.symbol;
    if (parameter->type.isValid() && !parameter->type.isComplete())
      c.error(parameter->where, "a parameter cannot be '{}', whose size is not known",
              spell(std::exchange(parameter->type, {})));
  }
  // The start-up code pushes two arguments, whatever `main` expects.
  if (const std::size_t count = function.definition.parameters.size();
      function.symbol->name == "main" && count != 0 && count != 2)
    c.warn("main", function.symbol->where,
           "'main' must have two parameters or none: with {}, they get wrong values", count);
  CType& result = function.definition.signature.result;
  if (result.isValid() && !result.isVoid() && !result.isComplete())
    c.error(function.symbol->where, "the result has the incomplete type '{}'",
            spell(std::exchange(result, {})));
}

void endFunction(Checker& c, std::vector<const Stmt*> body, SourceLocation end) {
  OpenFunction& function = *c.function;
  checkLabels(c, function);
  if (!c.diagnostics.hasErrors())
    for (const Symbol* local : function.definition.locals)
      if (!local->isUsed && !local->mayBeUnused)
        c.warn("unused-var", local->where, "'{}' is never used", local->name);
  if (c.settings.localStrings.value)
    placeStrings(c, function.firstSymbol);
  function.definition.body = compound(c, std::move(body), function.symbol->where);
  function.definition.end = end;
  function.symbol->definition = std::move(function.definition);
}

} // namespace brisk::c
