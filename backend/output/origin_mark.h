/// How the driver finds the C behind a line that the assembler refuses.
#pragma once

#include <string_view>

namespace brisk::codegen {

/// Follows each line of inline assembly, and is followed by `file:line:column`.
inline constexpr std::string_view originMark = " ; asm at ";

} // namespace brisk::codegen
