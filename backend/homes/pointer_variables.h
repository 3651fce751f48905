/// A pointer variable in zero page needs no copy: `lda (variable),y` goes through it where it lies.
#pragma once

#include "backend/homes/memory_order.h"

namespace brisk::codegen {

/// Puts the variables that the program most often goes through in zero page, before any code is
/// generated, and notes those that serve in `Symbol::isPointerVariable`.
void choosePointerVariables(Program& program);

/// Sends each access whose pointer such a variable holds through the variable.
void goThroughVariables(ByteFunction& function, const MemoryOrder& memory, const Symbols& symbols);

} // namespace brisk::codegen
