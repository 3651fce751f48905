#include "frontend/check/declarators.h"

#include "frontend/check/conversions.h"
#include "frontend/check/primaries.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace brisk::c {

namespace {

/// The keywords other than `signed` and `unsigned`, in alphabetical order.
constexpr auto keywordRanks = std::to_array<std::pair<std::string_view, Rank>>({
    {"", Rank::Int},
    {"char", Rank::Char},
    {"double", Rank::Double},
    {"double long", Rank::LongDouble},
    {"float", Rank::Float},
    {"int", Rank::Int},
    {"int long", Rank::Long},
    {"int long long", Rank::LongLong},
    {"int short", Rank::Short},
    {"long", Rank::Long},
    {"long long", Rank::LongLong},
    {"short", Rank::Short},
});

CType keywordType(Checker& c, const Specifiers& specifiers) {
  std::vector<std::string_view> words = specifiers.keywords;
  const std::size_t unsignedCount = std::erase(words, "unsigned");
  const std::size_t signCount = unsignedCount + std::erase(words, "signed");
  std::ranges::sort(words);
  const std::string key = fmt::format("{}", fmt::join(words, " "));
  if (signCount == 0 && (key == "void" || key == "char"))
    return key == "void" ? c.types.voidType() : c.charType();
  for (const auto& [spelling, rank] : keywordRanks)
    if (spelling == key && signCount <= (rank < Rank::Float ? 1U : 0U))
      return c.types.arithmetic(rank, unsignedCount == 0);
  c.error(specifiers.where, "'{}' is not a type", fmt::join(specifiers.keywords, " "));
  return {};
}

std::optional<std::uint64_t> countOf(Checker& c, const Expr& size, CType element) {
  const mpz_class* count = size.integerValue();
  if (count == nullptr && size.type.isInteger())
    c.error(size.where, "variable-length arrays are not supported: the size must be a constant");
  else if (!integerConstant(c, &size, "an array's size"))
    return std::nullopt;
  else if (*count < 0)
    c.error(size.where, "an array cannot have {} elements", count->get_str());
  else if (*count * std::max<std::uint64_t>(element.size(), 1) > largestObject)
    c.error(size.where, "an array of {} elements is larger than {} bytes", count->get_str(),
            largestObject);
  else
    return count->get_ui();
  return std::nullopt;
}

CType arrayOf(Checker& c, CType element, const ArrayStep& step, SourceLocation where) {
  // cc65's headers declare drivers as `extern void driver[]`.
  const bool isUnsizedVoid = element.isVoid() && step.count == nullptr;
  if (element.isRecord() && !element.isComplete() && !element.record().isBeingDefined &&
      step.count == nullptr) {
    c.refuseOrWarn("cc65-laxity", where, "ISO C does not allow an array of the incomplete '{}'",
                   spell(element));
  } else if (element.isValid() && !element.isComplete() && !isUnsizedVoid) {
    c.error(where, "an array's elements cannot be '{}', whose size is not known", spell(element));
    return {};
  }
  checkFollowable(c, element, where);
  if (step.count == nullptr)
    return c.types.arrayOf(element, std::nullopt);
  const auto count = countOf(c, *step.count, element);
  return count ? c.types.arrayOf(element, count) : CType();
}

CType functionReturning(Checker& c, CType result, const FunctionStep& step, SourceLocation where) {
  if (result.isArray() || result.isFunction()) {
    c.error(where, "a function cannot return '{}'", spell(result));
    return {};
  }
  if (!step.oldStyleNames.empty()) {
    const Name first = step.oldStyleNames.front();
    c.error(first.where,
            "only a definition can list parameters without their types; is '{}' a type that is not "
            "declared?",
            first.text);
  }
  Signature signature{.result = result.unqualified(),
                      .hasPrototype = step.hasPrototype,
                      .isVariadic = step.isVariadic,
                      .convention = step.isVariadic ? Convention::Cdecl : defaultConvention(c)};
  for (const Symbol* parameter : step.parameters)
    signature.parameters.push_back(parameter->type.unqualified());
  return c.types.function(std::move(signature));
}

/// The type is a function or points to one.
CType withConvention(Checker& c, CType type, const Step& step) {
  const auto convention = std::get<ConventionStep>(step.form).convention;
  if (!convention || !type.isValid())
    return type;
  if (type.isPointer())
    return c.types.pointerTo(withConvention(c, type.pointee(), step)).with(type.qualifiers());
  if (!type.isFunction()) {
    c.error(step.where, "only a function has a calling convention");
    return type;
  }
  Signature signature = type.signature();
  if (signature.isVariadic && convention == Convention::Fastcall)
    c.error(step.where, "a variadic function cannot be '__fastcall__'");
  signature.convention = *convention;
  return c.types.function(std::move(signature));
}

CType adjustedParameter(Checker& c, CType type, Declarator& declarator) {
  if (!type.isArray())
    return type.isFunction() ? c.types.pointerTo(type) : type;
  const auto* step = declarator.outermost<ArrayStep>();
  return c.types.pointerTo(type.element()).with(step != nullptr ? step->qualifiers : Qualifiers{});
}

} // namespace

Specifiers combined(Checker& c, Specifiers first, const Specifiers& second) {
  if (first.storage != Storage::None && second.storage != Storage::None &&
      first.storage != second.storage)
    c.error(second.where, "a declaration has at most one storage class");
  first.where = spanning(first.where, second.where);
  first.storage = std::max(first.storage, second.storage);
  first.qualifiers = first.qualifiers | second.qualifiers;
  first.isInline |= second.isInline;
  first.attributes = first.attributes | second.attributes;
  first.keywords.append_range(second.keywords);
  if (second.type) {
    first.type = second.type;
    first.isTypedefName = second.isTypedefName;
    first.mentionedTag = second.mentionedTag;
  }
  return first;
}

Specifiers typedefSpecifier(Checker& c, Name name) {
  const Symbol* symbol = c.scopes.find(name.text);
  if (symbol == nullptr)
    reportUnknownName(c, name, true);
  return {.where = name.where,
          .type = symbol != nullptr ? symbol->type : CType(),
          .isTypedefName = true};
}

void resolve(Checker& c, Specifiers& specifiers) {
  if (specifiers.type)
    return;
  if (specifiers.keywords.empty() && c.options.standard != Standard::C89)
    c.warn("implicit-int", specifiers.where, "no type is given, so it is 'int'");
  specifiers.type = keywordType(c, specifiers);
}

CType typeOf(Checker& c, const Specifiers& specifiers, const Declarator& declarator) {
  CType type = specifiers.type.value_or(CType()).with(specifiers.qualifiers);
  // A convention belongs to the function that it follows, or else to the next one.
  const Step* convention = nullptr;
  for (const auto& step : std::views::reverse(declarator.steps)) {
    if (const auto* pointer = std::get_if<PointerStep>(&step.form))
      type = c.types.pointerTo(type).with(pointer->qualifiers);
    else if (const auto* array = std::get_if<ArrayStep>(&step.form))
      type = arrayOf(c, type, *array, step.where);
    else if (const auto* function = std::get_if<FunctionStep>(&step.form))
      type = functionReturning(c, type, *function, step.where);
    else if (std::get<ConventionStep>(step.form).convention)
      convention = &step;
    if (convention != nullptr && type.isFunction())
      type = withConvention(c, type, *std::exchange(convention, nullptr));
    c.limitDepth(type.depth(), deepestNesting, "types", step.where);
    // Typedefs can double a type at each step, and comparing or spelling it visits every part.
    constexpr unsigned mostParts = 16384;
    if (type.partCount() > mostParts) {
      c.error(step.where, "this type has more than {} parts", mostParts);
      throw Abandoned{};
    }
  }
  return convention != nullptr ? withConvention(c, type, *convention) : type;
}

CType typeName(Checker& c, Declared declared) {
  if (declared.specifiers.storage != Storage::None)
    c.error(declared.specifiers.where, "a type name has no storage class");
  resolve(c, declared.specifiers);
  return typeOf(c, declared.specifiers, declared.declarator);
}

Symbol* declareParameter(Checker& c, Declared parameter) {
  auto& [specifiers, declarator] = parameter;
  if (specifiers.storage != Storage::None && specifiers.storage != Storage::Register)
    c.error(specifiers.where, "a parameter's only storage class is 'register'");
  // An array parameter is a pointer, so its length may vary.
  if (auto* array = declarator.outermost<ArrayStep>();
      array != nullptr && array->count != nullptr && array->count->as<Constant>() == nullptr &&
      !array->count->hasSideEffects())
    array->count = nullptr;
  resolve(c, specifiers);
  const Name name = declarator.name;
  Symbol& symbol = c.addSymbol(SymbolKind::Automatic, name,
                               adjustedParameter(c, typeOf(c, specifiers, declarator), declarator));
  symbol.isRegister = specifiers.storage == Storage::Register;
  if (name.text.empty())
    return &symbol;
  if (const Symbol* earlier = c.scopes.findInCurrent(name.text))
    c.reportRedefinition(name, earlier->where);
  return c.scopes.current().symbols[name.text] = &symbol;
}

Step endParameters(Checker& c, FunctionStep step, SourceLocation where) {
  step.hasPrototype = !step.parameters.empty();
  if (step.parameters.size() == 1 && !step.isVariadic && step.parameters[0]->name.empty() &&
      step.parameters[0]->type.isVoid())
    step.parameters.clear();
  for (Symbol* parameter : step.parameters) {
    if (parameter->type.isVoid()) {
      c.error(parameter->where, "a parameter cannot be 'void'");
      parameter->type = {};
    }
  }
  if (step.isVariadic && !step.parameters.empty() && step.parameters.back()->type.isRecord() &&
      step.parameters.back()->type.size() == 0)
    c.error(step.parameters.back()->where, "the parameter before '...' must have a size");
  step.scope = std::move(c.scopes.current());
  return {std::move(step), where};
}

void checkFollowable(Checker& c, CType type, SourceLocation where) {
  if (type.isRecord() && type.record().hasFlexibleArray)
    c.refuseOrWarn("flexible-array", where,
                   "'{}' has a flexible array member, so nothing can follow it", spell(type));
}

Convention defaultConvention(const Checker& c) {
  return c.options.allCdecl ? Convention::Cdecl : Convention::Fastcall;
}

} // namespace brisk::c
