/// Return addresses go on the hardware stack, which holds only 128 of them. So each cycle of calls
/// has a function that checks for room, and where there is little it first stashes half of that
/// stack, and of each page that shadows it, for as long as it runs.
///
/// That would bury arguments on the C stack. So a recursive variadic function, or a way into a file
/// that has no guards, can only stop the program when the stack is full.
#pragma once

#include "backend/output/listing.h"

namespace brisk::codegen {

/// What must be left for the calls between two checks, for the library and for interrupts.
inline constexpr unsigned leastStackRoom = 0x40;

/// Goes just before the function, which is where its check branches to.
void writeDeepEntry(Listing& listing, const std::string& label);
void writeDepthCheck(Listing& listing, const std::string& label);
/// What the entries share.
void writeStackRoutines(Listing& listing, const Program& program);

/// Keeps A, X and Y.
inline constexpr std::string_view overflowCheck = "jsr stack_check";
void writeOverflowCheck(Listing& listing);

} // namespace brisk::codegen
