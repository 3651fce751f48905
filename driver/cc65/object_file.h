/// Reads ca65's object files (format 17) and ar65's libraries.
///
/// An `ObjectFile` is a view of bytes that the caller keeps alive. Each table is decoded only when
/// asked for, since a link looks at every member's exports and at little else. A malformed file
/// gives a `DriverError`.
#pragma once

#include "driver/cc65/zero_page_set.h"

#include <map>
#include <string>
#include <vector>

namespace brisk {

struct ObjectSegment {
  std::string name;
  std::size_t size = 0;
  /// Zero page that its instructions seem to address by number. Data can look like an
  /// instruction, so these may hold too much.
  ZeroPageSet fixedAccesses, fixedStores;
  bool usesReturnAddress = false; ///< Whether a routine saves or changes where it returns to.
  bool setsStackPointer = false;  ///< To a value that it has kept, unlike start-up code.
};

struct SourceLine {
  std::string file;
  unsigned line = 0;
};

class ObjectFile {
public:
  ObjectFile(std::string name, std::string_view bytes);

  /// The path, or `library(member)`.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  [[nodiscard]] std::vector<std::string> imports() const;
  [[nodiscard]] std::vector<std::string> exports() const;
  [[nodiscard]] std::vector<ObjectSegment> segments() const;
  /// What `.fopt comment` lines said, in order.
  [[nodiscard]] std::vector<std::string_view> comments() const;
  /// The length of the file that the assembler was given.
  [[nodiscard]] std::size_t sourceSize() const;
  /// A copy in which these imports are used at these lines, which ld65 names if one is unresolved.
  [[nodiscard]] std::string withUses(const std::map<std::string, SourceLine>& uses) const;

private:
  class Reader;
  friend std::vector<ObjectFile> readLibrary(const std::string& path, std::string_view bytes);

  /// Their names and sizes.
  [[nodiscard]] std::vector<std::pair<std::string_view, std::size_t>> sourceFiles() const;

  std::string name_;
  std::string_view bytes_;
  std::vector<std::string_view> strings_;
};

bool isLibrary(std::string_view bytes);

std::vector<ObjectFile> readLibrary(const std::string& path, std::string_view bytes);

} // namespace brisk
