#include "driver/cc65/toolchain.h"

#include "driver/cc65/object_file.h"
#include "driver/error.h"
#include "driver/system/files.h"
#include "driver/system/process.h"
#include "driver/words.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace brisk {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view remedy = "install cc65 (on Debian: apt install cc65), or set CC65_HOME "
                                    "to the folder that holds its bin, include, lib and cfg";

bool isHome(const fs::path& folder) {
  std::error_code ignored;
  return fs::is_directory(folder / "asminc", ignored) && fs::is_directory(folder / "cfg", ignored);
}

} // namespace

Toolchain::Toolchain() : toolFolders_(split(environmentVariable("PATH").value_or(""), ":")) {
  std::vector<fs::path> candidates;
  if (const auto named = environmentVariable("CC65_HOME")) {
    toolFolders_.insert(toolFolders_.begin(), fs::path(*named) / "bin");
    candidates.emplace_back(*named);
  }
  if (const auto linker = findTool("ld65")) {
    const fs::path prefix = fs::canonical(*linker).parent_path().parent_path();
    candidates.insert(candidates.end(), {prefix, prefix / "share/cc65", prefix / "lib/cc65"});
  }
  if (const auto found = std::ranges::find_if(candidates, isHome); found != candidates.end())
    home_ = *found;
}

std::optional<std::string> Toolchain::findTool(const std::string& name) const {
  for (const std::string& folder : toolFolders_)
    if (auto path = findFile(name, {&folder, 1});
        path && access(path->c_str(), X_OK) == 0 && !fs::equivalent(*path, ownExecutable()))
      return path;
  return std::nullopt;
}

std::string Toolchain::tool(const std::string& name) const {
  if (auto path = findTool(name))
    return std::move(*path);
  throw DriverError("cannot find {}: {}", name, remedy);
}

std::string Toolchain::folder(const std::string& name) const {
  if (!home_)
    throw DriverError("cannot find cc65's '{}' folder: {}", name, remedy);
  return fs::path(*home_) / name;
}

std::vector<std::string> Toolchain::searchPath(const char* variable,
                                               const std::string& name) const {
  std::vector<std::string> folders;
  if (auto named = environmentVariable(variable))
    folders.push_back(std::move(*named));
  if (home_ || folders.empty())
    folders.push_back(folder(name));
  return folders;
}

bool Toolchain::holds(const std::string& name, const std::string& path) const {
  std::error_code ignored;
  return home_ && fs::equivalent(fs::path(path).parent_path(), folder(name), ignored);
}

Flavour Toolchain::flavour() const {
  if (flavour_)
    return *flavour_;
  // Any target's library will do, and an installation need not have them all.
  const std::vector<std::string> folders = searchPath("LD65_LIB", "lib");
  std::vector<fs::path> libraries;
  std::error_code ignored;
  if (auto smallest = findFile("none.lib", folders))
    libraries.emplace_back(*smallest);
  else
    std::copy_if(fs::directory_iterator(folders.back(), ignored), {}, std::back_inserter(libraries),
                 [](const fs::path& path) { return path.extension() == ".lib"; });
  if (libraries.empty())
    throw DriverError("'{}' holds no library: {}", folders.back(), remedy);

  const std::string path = std::ranges::min(libraries);
  const std::string bytes = readInput(path);
  const bool isHead = std::ranges::any_of(readLibrary(path, bytes), [](const ObjectFile& member) {
    return std::ranges::contains(member.exports(), stackPointerOf(Flavour::Head));
  });
  return flavour_.emplace(isHead ? Flavour::Head : Flavour::Debian);
}

} // namespace brisk
