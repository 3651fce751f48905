#include "ir/text/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace brisk {

std::string quote(std::string_view bytes) {
  std::string text = "\"";
  for (const char byte : bytes) {
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\')
      text += byte;
    else
      text += fmt::format("\\{:02X}", static_cast<unsigned char>(byte));
  }
  return text + '"';
}

std::string unquote(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\') {
      bytes += text[at];
    } else {
      bytes += static_cast<char>(std::stoi(std::string(text.substr(at + 1, 2)), nullptr, 16));
      at += 2;
    }
  }
  return bytes;
}

std::string quoteName(std::string_view name) {
  const auto isPlain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
  return !name.empty() && std::ranges::all_of(name, isPlain) ? std::string(name) : quote(name);
}

bool isAnonymous(std::string_view name) {
  return name.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string NameScope::claim(const std::string& hint) {
  std::string name = hint;
  while (!lastSuffix_.try_emplace(name).second)
    name = fmt::format("{}.{}", hint, ++lastSuffix_[hint]);
  return name;
}

} // namespace brisk
