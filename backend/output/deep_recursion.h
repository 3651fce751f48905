/// Return addresses go on the hardware stack, which holds only 128 of them. So each cycle of calls
/// has a function that checks for room, and where there is little it first moves half of that
/// stack, and of each page that shadows it, to the C stack for as long as it runs.
///
/// `longjmp` would not bring them back. A program that uses it gets the whole hardware stack, as
/// with cc65, and stops when that is full.
#pragma once

#include "backend/output/listing.h"

namespace brisk::codegen {

/// Goes just before the function, which is where its check branches to.
void writeDeepEntry(Listing& listing, const Program& program, const std::string& label);
void writeDepthCheck(Listing& listing, const Program& program, const std::string& label);
/// What the entries share.
void writeStackRoutines(Listing& listing, const Program& program);

} // namespace brisk::codegen
