/// Changes to a function's parameters and result, made together with its calls.
#pragma once

#include "ir/builder.h"
#include "transform/utils/calls.h"

#include <functional>

namespace brisk {

/// Whether the compiler sees every call, so that the function's type is its to choose.
bool hasFreeSignature(const Function& function);

/// Makes each call assume the function's present type.
void retypeCalls(Function& function);

/// The argument must be unused.
void removeParameter(Argument& argument);

/// `pass` makes the new argument just before each call.
Argument* appendParameter(Function& function, Type type,
                          const std::function<Value*(Builder&, Instruction& call)>& pass);

/// A builder at the start of the function.
Builder atEntry(const Function& function);

/// Gives the uses of `value` to what `convert` makes of it.
void wrapUses(Value& value, const std::function<Value*()>& convert);

} // namespace brisk
