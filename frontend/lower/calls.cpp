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
    if (index >= signature.parameters.size())
      arguments.push_back(extraArgument(argument));
    else if (argument.type.isRecord())
      arguments.push_back(pack(argument, type.parameters()[arguments.size()]));
    else
      arguments.push_back(converted(value(argument), argument.type, signature.parameters[index]));
  }
  std::erase(arguments, nullptr);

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

/// Null for an empty struct, which takes no room.
Value* FunctionLowering::extraArgument(const Expr& argument) {
  const CType type = argument.type;
  if (!type.isRecord() || type.size() == 0) {
    Value* passed = value(argument);
    return type.isRecord() ? nullptr : passed;
  }
  return builder_.resize(pack(argument, builder_.integerType(type.bits())),
                         variadicSizeOf(type) * 8);
}

} // namespace brisk::c
