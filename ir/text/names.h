/// How the text form writes names and strings.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

namespace brisk {

/// In double quotes, with `\` and two hex digits for any byte that is not plain printable ASCII.
std::string quote(std::string_view bytes);
/// The reverse, given what lies between the quotes.
std::string unquote(std::string_view text);
/// The name as it is, or quoted if it has unusual characters.
std::string quoteName(std::string_view name);
/// Whether the name is empty or a number, which stands for no name.
bool isAnonymous(std::string_view name);

/// Makes distinct names by adding suffixes such as `.1`.
class NameScope {
public:
  std::string claim(const std::string& hint);

private:
  std::unordered_map<std::string, unsigned> lastSuffix_;
};

} // namespace brisk
