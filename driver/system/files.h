/// Files. Each function throws a `DriverError` that names the path when the system refuses.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace brisk {

std::string readInput(const std::string& path);

/// A reader of `path` sees the old file or the new one, never a part. `-` is standard output.
void writeOutput(const std::string& path, std::string_view bytes);

/// Leaves devices such as /dev/null alone.
void removeOutput(const std::string& path);

std::string withExtension(const std::string& path, std::string_view extension);

/// The first file of that name in one of the folders. An empty folder is the current one.
std::optional<std::string> findFile(const std::string& name, std::span<const std::string> folders);

/// A private folder that lasts as long as this object.
class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// An unused path that ends in the file name of `like`, so that tools' messages make sense.
  std::string newPath(const std::string& like);

private:
  std::string path_;
  unsigned pathCount_ = 0;
};

} // namespace brisk
