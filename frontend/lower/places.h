/// The objects that expressions name, and how each kind is read and written.
#pragma once

#include "frontend/lower/function_state.h"

namespace brisk::c {

struct Place {
  Value* address; ///< Null for the registers.
  CType type;
  std::optional<BitField> bitField;
};

Place placeOf(FunctionState& f, const Expr& expression);
Value* load(FunctionState& f, const Place& from);
/// Returns the value that the place then holds.
Value* store(FunctionState& f, const Place& to, Value* scalar, bool isIncrement = false);
void copyRecord(FunctionState& f, const Place& to, const Expr& record);

} // namespace brisk::c
