/// How the driver finds the C behind a line that the assembler or the linker refuses.
#pragma once

#include <string_view>

namespace brisk::codegen {

/// Follows each import and each line of inline assembly, and is followed by `file:line:column`.
inline constexpr std::string_view originMark = " ; from ";

} // namespace brisk::codegen
