/// Lists and numbers as cc65's tools write them.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace brisk {

/// The non-empty pieces between any of the separators.
std::vector<std::string> split(std::string_view text, std::string_view separators);

/// Splits at white space, except between double quotes.
std::vector<std::string> splitArguments(std::string_view text);

std::string lowered(std::string_view text);

/// Decimal, or hexadecimal after `$` or `0x`.
std::optional<long> parseNumber(std::string_view text);

} // namespace brisk
