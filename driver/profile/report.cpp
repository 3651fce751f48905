#include "driver/profile/report.h"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

namespace brisk {

const std::vector<std::string>& Listings::linesOf(const std::string& file) {
  const auto [found, isNew] = files_.try_emplace(file);
  if (isNew && std::filesystem::is_regular_file(file)) {
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);)
      found->second.push_back(line.substr(0, line.find_last_not_of("\r\t ") + 1));
  }
  return found->second;
}

std::string Listings::textOf(const LineKey& line) {
  const std::vector<std::string>& lines = linesOf(line.file);
  if (line.number == 0 || line.number > lines.size())
    return "";
  const std::string& text = lines[line.number - 1];
  return text.substr(std::min(text.find_first_not_of("\t "), text.size()));
}

std::string grouped(std::uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string shortName(const LineKey& line) {
  return fmt::format("{}:{}", std::filesystem::path(line.file).filename().string(), line.number);
}

std::string textReport(const RunProfile& profile, Listings& listings) {
  constexpr std::size_t linesShown = 30;
  constexpr double leastPercentShown = 0.05;
  std::string text =
      fmt::format("{} cycles\n\n{:>13} {:>6} {:>10} {:>6} {:>4}  function\n",
                  grouped(profile.cycles), "cycles", "share", "calls", "bytes", "zp");
  for (const FunctionProfile& function : profile.functions)
    if (profile.percentOf(function.cycles) >= leastPercentShown)
      text += fmt::format("{:>13} {:5.1f}% {:>10} {:>6} {:>4}  {}\n", grouped(function.cycles),
                          profile.percentOf(function.cycles), grouped(function.calls),
                          grouped(function.bytes), function.zeroPageBytes, function.name);

  text += fmt::format("\n{:>13} {:>6} {:>6}  line\n", "cycles", "share", "bytes");
  for (const LineKey& key : profile.hottestLines(linesShown)) {
    const LineProfile& line = profile.lines.at(key);
    text += fmt::format("{:>13} {:5.1f}% {:>6}  {:<18} {:.80}\n", grouped(line.cycles),
                        profile.percentOf(line.cycles), grouped(line.bytes), shortName(key),
                        listings.textOf(key));
  }
  return text;
}

} // namespace brisk
