#include "frontend/lower/calls.h"

#include "frontend/lower/assembly.h"
#include "frontend/lower/expressions.h"
#include "frontend/lower/places.h"

#include <algorithm>

namespace brisk::c {

namespace {

/// The types in which a call passes its arguments. Without a prototype they are the arguments' own,
/// unless this file goes on to say better.
Signature signatureOf(const Call& call) {
  Signature signature = call.callee->type.pointee().signature();
  if (signature.hasPrototype)
    return signature;
  signature.hasPrototype = true;
  for (const Expr* argument : call.arguments)
    signature.parameters.push_back(argument->type);
  const Symbol* callee = directCallee(call);
  if (callee == nullptr)
    return signature;
  const Signature& known =
      callee->definition ? callee->definition->signature : callee->type.signature();
  const auto canStandFor = [](CType given, CType wanted) {
    return given.isScalar() && wanted.isScalar() && given.isFloat() == wanted.isFloat();
  };
  if (std::ranges::equal(signature.parameters, known.parameters, canStandFor))
    signature.parameters = known.parameters;
  return signature;
}

Value* temporaryCopy(FunctionState& f, const Expr& record) {
  Value* temporary = f.builder.local(f.types(record.type));
  copyRecord(f, {temporary, record.type}, record);
  return temporary;
}

/// Pads them to `count`.
void appendBytes(FunctionState& f, const Expr& record, std::uint64_t count,
                 std::vector<Value*>& arguments) {
  Value* copy = temporaryCopy(f, record);
  arguments.insert(arguments.end(), count - record.type.size(), f.builder.integer(8, 0));
  for (std::uint64_t offset = record.type.size(); offset-- > 0;)
    arguments.push_back(
        f.builder.load(f.builder.integerType(8), f.builder.offset(copy, f.builder.word(offset))));
}

} // namespace

Value* valueOfCall(FunctionState& f, const Call& call, CType result) {
  const Signature signature = signatureOf(call);
  const Type type = f.types(signature);
  Value* callee = call.wrapper.trampoline != nullptr
                      ? &thunkFor(f, *directCallee(call), call.wrapper)
                      : valueOf(f, *call.callee);
  Value* record = result.isRecord() ? f.builder.local(f.types(result)) : nullptr;
  std::vector<Value*> arguments;
  if (returnsThroughPointer(signature))
    arguments.push_back(record);
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const Expr& argument = *call.arguments[index];
    const bool isExtra = index >= signature.parameters.size();
    if (travelsAsBytes(signature, index, argument.type))
      appendBytes(f, argument, isExtra ? variadicSizeOf(argument.type) : argument.type.size(),
                  arguments);
    else if (isExtra)
      arguments.push_back(valueOf(f, argument));
    else if (argument.type.isRecord())
      arguments.push_back(pack(f, argument, type.parameters()[arguments.size()]));
    else
      arguments.push_back(
          converted(f, valueOf(f, argument), argument.type, signature.parameters[index]));
  }

  Value* returned = f.builder.call(type, callee, arguments);
  // No register survives cc65's pushing of arguments, so later assembly can count on none.
  if (f.definition.hasAssembly && (arguments.size() > 1 || signature.isVariadic)) {
    for (unsigned index = 0; index < RegisterByteCount; ++index)
      f.registers.setByte(index, f.builder.context().undefined(f.builder.integerType(8)));
    if (result.isScalar())
      f.registers.set(returned, result);
  }
  if (const Symbol* named = directCallee(call); named != nullptr && named->isNoReturn) {
    f.builder.unreachable();
    f.builder.enterDeadCode();
  }
  if (type.result().isVoid())
    return record;
  if (record != nullptr)
    f.builder.store(record, returned);
  return record != nullptr ? record : returned;
}

Value* pack(FunctionState& f, const Expr& expression, Type type) {
  if (!expression.type.isRecord())
    return valueOf(f, expression);
  if (type.isPointer())
    return temporaryCopy(f, expression);
  Instruction* bits = f.builder.load(type, valueOf(f, expression));
  bits->set(Flag::Volatile, readsVolatile(expression));
  return bits;
}

} // namespace brisk::c
