/// The rate at which the loop passes trade bytes for cycles.
#pragma once

#include "transform/pass.h"

namespace brisk::loop {

/// The cycles that a byte of code must save, over a run of the program, to be worth having.
double priceOfByte(const PassContext& context);
/// The last passes to draw on the growth budget need leave none of it for others.
enum class Turn : std::uint8_t { Early, Last };
/// The price of a byte of the growth budget. It rises as that runs out, so that lukewarm loops
/// which come first cannot starve the hot ones.
double priceOfGrowth(const PassContext& context, Turn turn);
/// Takes the bytes from the growth budget, if they are there and worth it.
bool spend(PassContext& context, long bytes, double cyclesSaved, Turn turn = Turn::Early);

} // namespace brisk::loop
