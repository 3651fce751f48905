/// Writes the whole program for ca65. Zero page comes first, because ca65 takes a symbol that it
/// has not yet seen to be absolute.
#pragma once

#include "backend/finish/overlay.h"

namespace brisk::codegen {

Assembly writeAssembly(const Program& program, const ZeroPagePlan& zeroPage,
                       const Overlay& overlay);

} // namespace brisk::codegen
