#include "frontend/check/postfix.h"

#include "frontend/check/conversions.h"
#include "frontend/check/formats.h"
#include "frontend/check/operators.h"
#include "frontend/check/spelling.h"

#include <algorithm>

namespace brisk::c {

namespace {

/// The object that a place is part of, when it is named outright.
const Symbol* wholeObject(const Expr& place) {
  if (const auto* access = place.as<MemberAccess>())
    return wholeObject(*access->record);
  const auto* reference = place.as<Reference>();
  return reference != nullptr ? reference->symbol : nullptr;
}

bool checkArgumentCount(Checker& c, const Call& call, const Mark& where) {
  const Signature& signature = call.callee->type.pointee().signature();
  const std::size_t wanted = signature.parameters.size();
  const std::size_t given = call.arguments.size();
  if (!signature.hasPrototype || given == wanted || (signature.isVariadic && given > wanted))
    return true;
  const bool hasSurplus = given > wanted && call.arguments[wanted]->isValid();
  Diagnostic& error =
      c.error(hasSurplus ? call.arguments[wanted]->where : where,
              "too {} arguments: the function takes {}{}, not {}", given > wanted ? "many" : "few",
              signature.isVariadic ? "at least " : "", wanted, given);
  if (const Symbol* function = directCallee(call))
    error.note(function->where, "'{}' is declared here", function->name);
  return false;
}

const Expr* extraArgument(Checker& c, const Expr* argument) {
  const Expr* value = promoted(c, argument);
  return value->type.isVoid() ? c.reject(value->where, "an argument cannot be 'void'") : value;
}

/// A variadic function learns from one register how many bytes it was passed.
void checkVariadicSize(Checker& c, const Call& call, SourceLocation where) {
  constexpr std::uint64_t mostBytes = 255;
  const std::size_t named = call.callee->type.pointee().signature().parameters.size();
  std::uint64_t bytes = 0;
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const CType type = call.arguments[index]->type;
    bytes += index < named ? type.size() : variadicSizeOf(type);
  }
  if (bytes > mostBytes)
    c.error(where, "a variadic call passes at most {} bytes, and this one has {}", mostBytes,
            bytes);
}

} // namespace

const Expr* subscript(Checker& c, const Expr* array, const Expr* index, SourceLocation where) {
  const Expr* pointer = valueOf(c, array);
  index = valueOf(c, index);
  if (!pointer->isValid() || !index->isValid())
    return c.invalid();
  const bool isReversed = index->type.isPointer();
  if (isReversed)
    std::swap(pointer, index);
  if (!pointer->type.isPointer())
    return c.reject(where, "only an array or a pointer takes a subscript, not '{}'",
                    spell(pointer->type));
  if (!index->type.isInteger())
    return c.reject(where, "a subscript must be an integer, not '{}'", spell(index->type));
  return dereference(c, offsetPointer(c, {pointer, index, true, isReversed}, where), where);
}

std::vector<const Member*> findMember(Checker& c, CType record, Name name, SourceLocation object) {
  std::vector<const Member*> path = record.record().pathTo(name.text);
  if (!record.isComplete())
    c.error({name.where, object}, "'{}' is incomplete, so it has no members",
            spell(record.unqualified()));
  else if (path.empty() && !c.excusedNames.contains(name.text))
    c.error({name.where, object}, "'{}' has no member '{}'{}", spell(record.unqualified()),
            name.text, suggestion(name.text, record.record().memberNames()));
  return path;
}

const Expr* member(Checker& c, const Expr* record, Name name, SourceLocation object) {
  const CType type = record->type;
  if (!type.isValid())
    return record;
  if (!type.isRecord())
    return c.reject({name.where, object}, "'{}' is not a struct or a union{}", spell(type),
                    type.isPointer() && type.pointee().isRecord() ? "; did you mean '->'?" : "");
  const std::vector<const Member*> path = findMember(c, type, name, object);
  for (const Member* step : path)
    record = c.make(MemberAccess{record, step}, step->type.with(record->type.qualifiers()),
                    spanning(record->where, name.where));
  return path.empty() ? c.invalid() : record;
}

const Expr* memberThroughPointer(Checker& c, const Expr* pointer, Name name,
                                 SourceLocation object) {
  pointer = valueOf(c, pointer);
  if (pointer->isValid() && !pointer->type.isPointer())
    return c.reject({name.where, object}, "'{}' is not a pointer{}", spell(pointer->type),
                    pointer->type.isRecord() ? "; did you mean '.'?" : "");
  return member(c, dereference(c, pointer, pointer->where), name, object);
}

const Expr* dereference(Checker& c, const Expr* pointer, SourceLocation where) {
  pointer = valueOf(c, pointer);
  if (!pointer->isValid())
    return pointer;
  if (!pointer->type.isPointer())
    return c.reject(where, "'*' needs a pointer, not '{}'", spell(pointer->type));
  return c.make(Dereference{pointer}, pointer->type.pointee(), where);
}

const Expr* addressOf(Checker& c, const Expr* place, SourceLocation where) {
  if (!place->isValid())
    return place;
  if (!place->isLvalue() || place->as<Registers>() != nullptr)
    return c.reject(where, "a value that is not an object has no address");
  if (place->bitField())
    return c.reject(where, "a bit-field has no address");
  if (const Symbol* object = wholeObject(*place);
      object != nullptr && object->isRegister && !c.settings.registerAddresses.value)
    c.refuseOrWarn("cc65-laxity", where, "the register variable '{}' has no address in ISO C",
                   object->name);
  return c.make(AddressOf{place}, c.types.pointerTo(place->type), where);
}

const Expr* call(Checker& c, const Expr* callee, std::vector<const Expr*> arguments,
                 SourceLocation where) {
  Call node{valueOf(c, callee), std::move(arguments)};
  const CType type = node.callee->type;
  if (!type.isValid())
    return c.invalid();
  if (!type.isPointer() || !type.pointee().isFunction())
    return c.reject(callee->where, "'{}' is not a function", spell(callee->type));
  const Signature& signature = type.pointee().signature();
  if (!checkArgumentCount(c, node, where))
    return c.invalid();
  for (std::size_t index = 0; index < node.arguments.size(); ++index) {
    const Expr*& argument = node.arguments[index];
    argument =
        index < signature.parameters.size()
            ? convertForAssignment(c, argument, signature.parameters[index], "in an argument")
            : extraArgument(c, argument);
  }
  if (const Symbol* function = directCallee(node))
    node.wrapper = function->wrapper;
  if (signature.isVariadic) {
    checkVariadicSize(c, node, where);
    checkFormat(c, node);
  }
  if (!signature.result.isVoid() && !signature.result.isComplete())
    return c.reject(where, "the result has the incomplete type '{}'", spell(signature.result));
  return c.make(std::move(node), signature.result, where);
}

} // namespace brisk::c
