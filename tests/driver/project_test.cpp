// Rules that hold across the project's own sources.
#include "driver/options/option_table.h"
#include "driver/system/files.h"
#include "driver/words.h"
#include "frontend/warning_names.h"

#include <catch2/catch.hpp>

#include <filesystem>
#include <ranges>

using namespace brisk;

namespace {

std::vector<std::string> sourcesIn(const std::string& folder) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
    if (entry.path().extension() == ".cpp" || entry.path().extension() == ".h")
      paths.push_back(entry.path());
  return paths;
}

/// The string literals that directly follow `lead` in the file.
std::vector<std::string> quotedAfter(std::string_view lead, const std::string& path) {
  const std::string text = readInput(path);
  std::vector<std::string> found;
  for (auto at = text.find(lead); at != std::string::npos; at = text.find(lead, at + 1))
    if (const auto start = text.find_first_not_of(" \n", at + lead.size()); text[start] == '"')
      found.push_back(text.substr(start + 1, text.find('"', start + 1) - start - 1));
  return found;
}

} // namespace

TEST_CASE("--list-warnings names every warning", "[project]") {
  std::set<std::string> raised;
  for (const char* component : {"ir", "frontend", "analysis", "transform", "backend", "driver"})
    for (const std::string& path : sourcesIn(component))
      for (const char* call : {"warning(", "warn(", "warnIfRun(", "refuseOrWarn("})
        for (const std::string& name : quotedAfter(call, path))
          raised.insert(name);
  raised.erase("error"); // `#pragma warn (error, on)` is looked up like a warning.
  CHECK(std::ranges::to<std::vector<std::string>>(warningNames()) ==
        std::vector(raised.begin(), raised.end()));
}

TEST_CASE("the manual names every option", "[project]") {
  const std::vector<std::string> words = split(readInput("docs/command-line.md"), " `=[\n");
  for (const Option& option : optionTable())
    for (const std::string& name : split(option.names, " "))
      CHECK_THAT(words, Catch::VectorContains(name));
}
