/// The names by which `-W` and `#pragma warn` switch warnings.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace brisk {

/// Of every warning that the compiler gives, in order.
std::span<const std::string_view> warningNames();

/// What to tell the user, unless the name is one of those or of cc65's.
std::optional<std::string> complaintAboutWarningName(std::string_view name);

} // namespace brisk
