#include "frontend/warning_names.h"

#include "frontend/check/spelling.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

namespace brisk {

std::span<const std::string_view> warningNames() {
  static constexpr auto names = std::to_array<std::string_view>({"array-bounds",
                                                                 "cc65-bit-field",
                                                                 "cc65-charmap",
                                                                 "cc65-laxity",
                                                                 "cc65-promotion",
                                                                 "const-comparison",
                                                                 "const-overflow",
                                                                 "delay-loop",
                                                                 "directive",
                                                                 "discarded-qualifiers",
                                                                 "division-by-zero",
                                                                 "empty-body",
                                                                 "empty-declaration",
                                                                 "extra-tokens",
                                                                 "flexible-array",
                                                                 "format",
                                                                 "implicit-function",
                                                                 "implicit-int",
                                                                 "int-conversion",
                                                                 "macro-redefined",
                                                                 "main",
                                                                 "multichar",
                                                                 "parentheses",
                                                                 "pointer-sign",
                                                                 "pointer-types",
                                                                 "pragma-message",
                                                                 "return-address",
                                                                 "return-type",
                                                                 "shift-count",
                                                                 "tentative-array",
                                                                 "uninitialized",
                                                                 "unknown-attribute",
                                                                 "unknown-pragma",
                                                                 "unused-comparison",
                                                                 "unused-func",
                                                                 "unused-var"});
  return names;
}

std::optional<std::string> complaintAboutWarningName(std::string_view name) {
  // The rest of cc65's. But for the first, they switch nothing here.
  std::vector<std::string_view> known{"error",        "no-effect",        "remap-zero",
                                      "struct-param", "unreachable-code", "unused-label",
                                      "unused-param"};
  known.append_range(warningNames());
  if (std::ranges::contains(known, name))
    return std::nullopt;
  const std::string hint = c::suggestion(name, known);
  return fmt::format("there is no warning '{}'{}", name,
                     hint.empty() ? "; --list-warnings lists them" : hint);
}

} // namespace brisk
