/// Calling conventions: cc65's, and those that functions get for themselves.
#pragma once

#include "backend/program.h"

namespace brisk::codegen {

/// The bytes that a value of the type takes.
unsigned byteCount(Type type);

/// Whether cc65's convention passes the function's last argument in registers.
bool passesLastInRegisters(Type functionType);
/// The bytes that the named arguments take on the C stack.
unsigned stackedArgumentSize(Type functionType);
/// Where cc65's convention keeps a value of `size` bytes that is not on the stack.
std::vector<Place> standardPlaces(Program& program, unsigned size);

/// Gives the function its frame, and as much of its interface as must be known before it is
/// compiled. Where the arguments go is left to the search, unless the function is recursive.
void declareFunction(Program& program, const Function& function);

Interface interfaceOf(const RuntimeRoutine& routine, const UnitCopy& unit);

} // namespace brisk::codegen
