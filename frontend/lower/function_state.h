/// What the lowering of statements, expressions and assembly shares within one function.
#pragma once

#include "frontend/lower/locals.h"
#include "frontend/lower/registers.h"

namespace brisk::c {

struct FunctionState {
  const Symbol& symbol;
  const FunctionDefinition& definition;
  Globals& globals;
  Diagnostics& diagnostics;

  TypeLowering& types = globals.types;
  Function& function = *globals[symbol].as<Function>();
  BodyBuilder builder{*function.addBlock("entry"), symbol.where};
  Locals locals{definition, globals, builder};
  RegisterLocals registers{builder};
  /// The old value and the operand of the `Update` in hand.
  std::array<Value*, 2> placeholders{};
  /// By the function that each one leads to.
  std::unordered_map<const Symbol*, Function*> thunks;
};

} // namespace brisk::c
