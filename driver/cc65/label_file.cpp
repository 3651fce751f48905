#include "driver/cc65/label_file.h"

#include "driver/words.h"

namespace brisk {

std::vector<std::pair<std::string, long>> parseLabelFile(std::string_view text) {
  std::vector<std::pair<std::string, long>> labels;
  // al 00080D .name
  for (const std::string& line : split(text, "\r\n"))
    if (const std::vector<std::string> words = split(line, " "); words.size() == 3)
      labels.emplace_back(words[2].substr(1), parseNumber("$" + words[1]).value_or(0));
  return labels;
}

} // namespace brisk
