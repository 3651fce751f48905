/// Learns from a trial link where the back end's gaps lie, and fills them.
#pragma once

#include "backend/page_gaps.h"
#include "driver/cc65/linker_config.h"

namespace brisk {

/// The text with labels that put the address of each gap's subject into the linker's label file.
std::string withGapLabels(const Assembly& assembly);

/// The text with each gap as wide as it should be. `labelFile` comes from linking the text above.
std::string withGapsFilled(const Assembly& assembly, std::string_view labelFile,
                           const LinkerConfig& config);

} // namespace brisk
