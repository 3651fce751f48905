#include "frontend/lower/function_lowering.h"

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

} // namespace

Value* FunctionLowering::value(const Call& node, const Expr& expression) {
  const Signature signature = signatureOf(node);
  const Type type = types_(signature);
  Value* callee = node.wrapper.trampoline != nullptr ? &thunkFor(*directCallee(node), node.wrapper)
                                                     : value(*node.callee);
  Value* record = expression.type.isRecord() ? builder_.local(types_(expression.type)) : nullptr;
  std::vector<Value*> arguments;
  if (returnsThroughPointer(signature))
    arguments.push_back(record);
  for (std::size_t index = 0; index < node.arguments.size(); ++index) {
    const Expr& argument = *node.arguments[index];
    const bool isExtra = index >= signature.parameters.size();
    if (travelsAsBytes(signature, index, argument.type))
      appendBytes(argument, isExtra ? variadicSizeOf(argument.type) : argument.type.size(),
                  arguments);
    else if (isExtra)
      arguments.push_back(value(argument));
    else if (argument.type.isRecord())
      arguments.push_back(pack(argument, type.parameters()[arguments.size()]));
    else
      arguments.push_back(converted(value(argument), argument.type, signature.parameters[index]));
  }

  Value* result = builder_.call(type, callee, arguments);
  if (const Symbol* named = directCallee(node); named != nullptr && named->isNoReturn) {
    builder_.unreachable();
    enterDeadCode();
  }
  if (type.result().isVoid())
    return record;
  if (record != nullptr)
    builder_.store(record, result);
  return record != nullptr ? record : result;
}

Value* FunctionLowering::pack(const Expr& expression, Type type) {
  if (!expression.type.isRecord())
    return value(expression);
  if (type.isPointer())
    return temporaryCopy(expression);
  Instruction* bits = builder_.load(type, value(expression));
  bits->set(Flag::Volatile, readsVolatile(expression));
  return bits;
}

void FunctionLowering::appendBytes(const Expr& record, std::uint64_t count,
                                   std::vector<Value*>& arguments) {
  Value* copy = temporaryCopy(record);
  arguments.insert(arguments.end(), count - record.type.size(), builder_.integer(8, 0));
  for (std::uint64_t offset = record.type.size(); offset-- > 0;)
    arguments.push_back(
        builder_.load(builder_.integerType(8), builder_.offset(copy, word(offset))));
}

} // namespace brisk::c
