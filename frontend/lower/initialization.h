/// Gives an automatic object its initial value: from a constant template, or element by element.
#pragma once

#include "frontend/lower/function_state.h"

namespace brisk::c {

void initializeLocal(FunctionState& f, const Symbol& object);

} // namespace brisk::c
