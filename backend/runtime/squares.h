/// The tables behind fast multiplication: a * b = f(a + b) - f(a - b), where f(n) is a quarter of
/// n squared, rounded down. The two roundings cancel, as both arguments have the same parity.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace brisk {

inline constexpr std::int64_t quarterSquare(std::int64_t n) { return n * n / 4; }

/// The content of a table that a `RuntimeUnit` names.
std::vector<std::uint8_t> runtimeTable(std::string_view name);

} // namespace brisk
