/// The file that `ld65 -Ln` writes, in the form that VICE reads.
#pragma once

#include <string>
#include <vector>

namespace brisk {

/// Each label with its address, in the file's order.
std::vector<std::pair<std::string, long>> parseLabelFile(std::string_view text);

} // namespace brisk
