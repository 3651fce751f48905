#include "frontend/lower/returns.h"

namespace brisk::c {

void leaveFunction(FunctionState& f, Value* result) {
  f.locals.restoreRegisterVariables();
  f.builder.ret(result);
}

void fallOffEnd(FunctionState& f) {
  const Located located(f.builder, f.definition.end);
  const Type result = f.function.valueType().result();
  if (result.isVoid())
    leaveFunction(f, nullptr);
  else if (f.symbol.name == "main")
    leaveFunction(f, f.function.context().number(result, 0));
  else if (leavesResultInRegisters(f))
    leaveFunction(f, f.registers.get(result));
  else
    leaveFunction(f, f.function.context().undefined(result));
}

bool leavesResultInRegisters(const FunctionState& f) {
  return f.definition.hasAssembly || f.registers.areUsed();
}

} // namespace brisk::c
