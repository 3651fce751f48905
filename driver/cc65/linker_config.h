/// What the driver needs to know of an ld65 configuration.
///
/// Reading never fails: a value that depends on the link is unknown, and ld65 reports mistakes.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace brisk {

using SymbolValues = std::map<std::string, long, std::less<>>;

struct LinkerConfig {
  struct Area {
    std::optional<long> start, size;
  };

  struct Segment {
    std::string name;
    std::string area; ///< Where it runs.
    bool isWritable = false;
    /// Whether its place in the area is given, rather than following the segment before it.
    bool isPinned = false;
    std::optional<long> pinnedAddress;
  };

  std::map<std::string, Area> areas;
  std::vector<Segment> segments; ///< In the order that they fill their areas.
  /// Every identifier in the file, and so every symbol that it can import or define.
  std::set<std::string> names;

  /// Null when the config has no such segment.
  [[nodiscard]] const Segment* findSegment(std::string_view name) const;
};

/// `symbols` holds ld65's `-D` definitions, which override the config's weak ones.
LinkerConfig parseLinkerConfig(std::string_view text, SymbolValues symbols);

} // namespace brisk
