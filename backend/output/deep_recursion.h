/// Return addresses go on the hardware stack, which holds only 128 of them. So each cycle of calls
/// has a function that checks for room, and where there is little it first stashes half of that
/// stack, and of each page that shadows it, for as long as it runs.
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

} // namespace brisk::codegen
