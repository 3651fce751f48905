/// Seeded C programs made of loops: every direction, stride, counter type and kind of bound, over
/// private arrays, pointers and the screen. Each ends, and `main` returns a checksum.
#pragma once

#include <string>

namespace brisk {

std::string randomLoops(unsigned seed);

} // namespace brisk
