#include "frontend/preprocessor/headers.h"

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

namespace brisk {
namespace {

std::optional<Header> findBuiltIn(const std::string& name) {
  const std::initializer_list<std::pair<std::string_view, std::string_view>> headers = {
#include "built_in_headers.inc"
  };
  for (const auto& [file, text] : headers)
    if (file == name)
      return Header{std::string(builtInFolder) + name, std::string(text), true};
  return std::nullopt;
}

std::optional<Header> findIn(const std::string& folder, const std::string& name) {
  std::string path = std::filesystem::path(folder) / name;
  // A device or a pipe might never end.
  std::error_code ignored;
  auto bytes = std::filesystem::is_regular_file(path, ignored) ? readFile(path) : std::nullopt;
  if (!bytes)
    return std::nullopt;
  return Header{std::move(path), normaliseSource(std::move(*bytes))};
}

} // namespace

std::optional<std::string> readFile(const std::string& path) {
  std::error_code ignored;
  const std::ifstream stream(path, std::ios::binary);
  if (!stream || std::filesystem::is_directory(path, ignored))
    return std::nullopt;
  std::ostringstream bytes;
  bytes << stream.rdbuf();
  return std::move(bytes).str();
}

std::optional<HeaderName> asHeaderName(std::span<const Token> tokens) {
  if (tokens.size() == 1 && tokens[0].kind == TokenKind::String && tokens[0].text.front() == '"')
    return HeaderName{std::string(tokens[0].text.substr(1, tokens[0].text.size() - 2)), false};
  if (tokens.size() < 3 || !spells(tokens.front(), "<") || !spells(tokens.back(), ">"))
    return std::nullopt;
  std::string text;
  for (const Token& token : tokens.subspan(1, tokens.size() - 2))
    text.append(token.followsSpace && !text.empty() ? " " : "").append(token.text);
  return HeaderName{text, true};
}

std::optional<std::string_view> featureLackedFor(std::string_view header) {
  static const std::map<std::string_view, std::string_view> features{
      {"complex.h", "complex numbers"}, {"fenv.h", "rounding modes and exception flags"},
      {"stdalign.h", "alignments"},     {"stdatomic.h", "atomics"},
      {"threads.h", "threads"},         {"uchar.h", "wide characters"},
      {"wchar.h", "wide characters"},   {"wctype.h", "wide characters"}};
  const auto found = features.find(header);
  return found != features.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<Header> findHeader(const std::string& name, std::span<const std::string> nearFolders,
                                 std::size_t firstFolder, const PreprocessorOptions& options) {
  for (const std::string& folder : nearFolders)
    if (auto header = findIn(folder, name))
      return header;
  const std::size_t builtIn = options.includePaths.size();
  for (auto folder = firstFolder; folder <= builtIn + options.systemPaths.size(); ++folder) {
    auto header = folder < builtIn    ? findIn(options.includePaths[folder], name)
                  : folder == builtIn ? findBuiltIn(name)
                                      : findIn(options.systemPaths[folder - builtIn - 1], name);
    if (header) {
      header->nextFolder = folder + 1;
      return header;
    }
  }
  return std::nullopt;
}

} // namespace brisk
