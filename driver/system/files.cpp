#include "driver/system/files.h"

#include "driver/error.h"
#include "frontend/preprocessor/preprocessor.h"

#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>

namespace brisk {
namespace {

namespace fs = std::filesystem;

bool writeAll(const std::string& path, std::string_view bytes) {
  std::ofstream stream(path, std::ios::binary);
  stream << bytes;
  stream.close();
  return stream.good();
}

bool writeAndRename(const std::string& path, std::string_view bytes) {
  const std::string partial = fmt::format("{}.{}.tmp", path, getpid());
  if (writeAll(partial, bytes) && std::rename(partial.c_str(), path.c_str()) == 0)
    return true;
  const int cause = errno;
  std::remove(partial.c_str());
  errno = cause;
  return false;
}

bool writeToStandardOutput(std::string_view bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() &&
         std::fflush(stdout) == 0;
}

fs::file_type typeOf(const std::string& path) {
  std::error_code ignored;
  return fs::symlink_status(path, ignored).type();
}

} // namespace

std::string readInput(const std::string& path) {
  if (auto bytes = readFile(path))
    return std::move(*bytes);
  throw DriverError("cannot read '{}': {}", path,
                    std::strerror(typeOf(path) == fs::file_type::directory ? EISDIR : errno));
}

void writeOutput(const std::string& path, std::string_view bytes) {
  // Renaming would replace a device or a link, rather than write to it.
  const fs::file_type type = typeOf(path);
  const bool isReplaceable = type == fs::file_type::regular || type == fs::file_type::not_found;
  const bool isWritten = path == "-"     ? writeToStandardOutput(bytes)
                         : isReplaceable ? writeAndRename(path, bytes)
                                         : writeAll(path, bytes);
  if (!isWritten)
    throw DriverError("cannot write '{}': {}", path, std::strerror(errno));
}

void removeOutput(const std::string& path) {
  if (typeOf(path) == fs::file_type::regular)
    std::remove(path.c_str());
}

std::string withExtension(const std::string& path, std::string_view extension) {
  return fs::path(path).replace_extension(extension);
}

std::optional<std::string> findFile(const std::string& name, std::span<const std::string> folders) {
  for (const std::string& folder : folders) {
    std::error_code ignored;
    if (const fs::path path = fs::path(folder) / name; fs::is_regular_file(path, ignored))
      return path.string();
  }
  return std::nullopt;
}

ScratchFolder::ScratchFolder() {
  std::error_code failure;
  const fs::path parent = fs::temp_directory_path(failure);
  path_ = parent / "brisk65-XXXXXX";
  if (failure || mkdtemp(path_.data()) == nullptr)
    throw DriverError("cannot make a temporary folder (see TMPDIR): {}",
                      failure ? failure.message() : std::strerror(errno));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string ScratchFolder::newPath(const std::string& like) {
  const fs::path folder = fs::path(path_) / std::to_string(pathCount_++);
  fs::create_directory(folder);
  return folder / fs::path(like).filename();
}

} // namespace brisk
