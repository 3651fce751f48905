/// Return addresses go on the hardware stack, which holds only 128 of them. So each cycle of calls
/// has a function that checks for room. Where there is little, it moves the innermost part of that
/// stack, and of each page that shadows it, to the C stack for as long as it runs.
///
/// That part always ends at one address, and nothing above it is disturbed. So a long jump to a
/// function that started above it finds all in place.
#pragma once

#include "backend/output/listing.h"

namespace brisk::codegen {

/// Goes just before the function, which is where its check branches to.
void writeDeepEntry(Listing& listing, const std::string& label);
/// Goes first in the function.
void writeDepthCare(Listing& listing, const FunctionPlan& plan, const std::string& label);
/// What the deep entries share.
void writeStackRoutines(Listing& listing, const Program& program);

/// Stops the program if the hardware stack is full, and keeps A, X and Y.
inline constexpr std::string_view overflowCheck = "jsr stack_check";
void writeOverflowCheck(Listing& listing);

} // namespace brisk::codegen
