#include "driver/words.h"

#include <algorithm>
#include <charconv>
#include <iomanip>
#include <sstream>

namespace brisk {

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  for (auto start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const auto end = text.find_first_of(separators, start);
    pieces.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::vector<std::string> splitArguments(std::string_view text) {
  std::vector<std::string> arguments;
  std::istringstream stream{std::string(text)};
  for (std::string argument; stream >> std::quoted(argument);)
    arguments.push_back(argument);
  return arguments;
}

std::string lowered(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return lower;
}

std::optional<long> parseNumber(std::string_view text) {
  const bool isHex = text.starts_with('$') || text.starts_with("0x") || text.starts_with("0X");
  if (isHex)
    text.remove_prefix(text.starts_with('$') ? 1 : 2);
  long value = 0;
  const char *begin = std::to_address(text.begin()), *end = std::to_address(text.end());
  const auto [stop, failure] = std::from_chars(begin, end, value, isHex ? 16 : 10);
  return stop == end && failure == std::errc{} && value >= 0 ? std::optional(value) : std::nullopt;
}

} // namespace brisk
