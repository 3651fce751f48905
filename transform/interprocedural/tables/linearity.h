/// A slice is affine over GF(2) when each bit of its result is the exclusive-or of some bits of its
/// input and a constant, as in a CRC. It can then be looked up one byte of the input at a time.
#pragma once

#include "transform/interprocedural/tables/slice.h"

namespace brisk::tables {

bool isAffine(const Slice& slice, const Slicer& slicer);

} // namespace brisk::tables
