/// Lays out in ordinary memory the slots that zero page had no room for. A frame lies above all
/// that it can call, so frames that are never active together share their bytes.
#pragma once

#include "backend/finish/zero_page.h"

namespace brisk::codegen {

struct Overlay {
  std::map<SymbolId, unsigned> offsets;      ///< Within the area of the slot's region.
  std::array<unsigned, regionCount> sizes{}; ///< By region.
};

Overlay overlayFrames(const Program& program, const ZeroPagePlan& zeroPage);

} // namespace brisk::codegen
