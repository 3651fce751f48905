#include "frontend/lower/definition.h"

#include "frontend/lower/expressions.h"
#include "frontend/lower/flow.h"
#include "frontend/lower/places.h"
#include "frontend/lower/returns.h"
#include "frontend/lower/statements.h"
#include "frontend/lower/uninitialized.h"

namespace brisk::c {

namespace {

void receive(FunctionState& f, const Symbol& parameter, Argument& argument, CType arriving) {
  const CType type = parameter.type;
  if (!type.isRecord())
    store(f, {f.locals.storageOf(parameter), type}, converted(f, &argument, arriving, type));
  else if (travelsAsInteger(type))
    f.builder.store(f.locals.storageOf(parameter), &argument);
  else if (f.definition.hasAssembly)
    f.builder.memCopy(f.locals.storageOf(parameter), &argument, f.builder.word(type.size()));
  else
    f.locals.bind(parameter, &argument);
}

/// A variadic function's last parameter arrives in shared memory, so the body gets a copy, unless
/// it could tell. This comes after the body.
void receiveLastOfVariadic(FunctionState& f, Instruction& varArgs) {
  const Symbol& parameter = *f.definition.parameters.back();
  Instruction* copy = match(f.locals.storageOf(parameter), Op::Alloca);
  if (copy == nullptr)
    return;
  if (isAddressed(*copy) || f.definition.hasAssembly)
    return copy->replaceWith(&varArgs);
  Builder builder(*varArgs.next());
  builder.store(copy, builder.load(copy->elementType(), &varArgs));
}

/// Returns where the variable arguments start, if there are any.
Instruction* receiveParameters(FunctionState& f) {
  const Signature& signature = f.definition.signature;
  const std::vector<Symbol*>& parameters = f.definition.parameters;
  const unsigned first = returnsThroughPointer(signature) ? 1 : 0;
  if (first != 0)
    f.function.argument(0)->setName("result");
  for (unsigned index = 0; index < parameters.size(); ++index) {
    const bool isLast = index + 1 == parameters.size();
    if (isLast && signature.isVariadic) {
      Instruction* varArgs = f.builder.add(Op::VarArgs, f.function.context().bytePointer(), {});
      if (f.definition.varArgs != nullptr)
        f.locals.bind(*f.definition.varArgs, varArgs);
      if (parameters[index]->type.isRecord())
        f.locals.bind(*parameters[index], varArgs);
      return varArgs;
    }
    Argument& argument = *f.function.argument(first + index);
    argument.setName(std::string(parameters[index]->name));
    receive(f, *parameters[index], argument, signature.parameters[index]);
    if (isLast && f.definition.hasAssembly && signature.convention == Convention::Fastcall)
      f.registers.set(&argument, signature.parameters[index]);
  }
  return nullptr;
}

} // namespace

void lowerDefinition(const Symbol& symbol, const FunctionDefinition& definition, Globals& globals,
                     Diagnostics& diagnostics) {
  FunctionState f{symbol, definition, globals, diagnostics};
  if (definition.needsFrame) {
    f.function.set(Trait::Assembly);
    f.locals.layOutFrame();
  }
  f.locals.saveRegisterVariables();
  Instruction* varArgs = receiveParameters(f);
  const std::vector<CountingLoop> countingLoops = lowerBody(f);
  Block& last = f.builder.block();
  fallOffEnd(f);
  eraseUnreachableBlocks(f.function);
  if (varArgs != nullptr)
    receiveLastOfVariadic(f, *varArgs);

  const CType result = definition.signature.result;
  if (!last.isErased() && !result.isVoid() && symbol.name != "main" && !leavesResultInRegisters(f))
    diagnostics.warning("return-type", definition.end, "'{}' can end without returning a value",
                        symbol.name);
  for (const CountingLoop& loop : countingLoops)
    markIfDelay(loop, diagnostics);
  if (definition.hasStaticLocals)
    f.locals.makeStatic();
  f.function.compact();
  warnOfUninitializedReads(f.function, diagnostics);
}

} // namespace brisk::c
