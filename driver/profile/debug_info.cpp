#include "driver/profile/debug_info.h"

#include "driver/cc65/label_file.h"
#include "driver/words.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace brisk {
namespace {

/// One line of a debug file: `kind<tab>key=value,key="value",...`.
class Record {
public:
  explicit Record(std::string_view fields) {
    while (fields.contains('=')) {
      const std::string key(fields.substr(0, fields.find('=')));
      fields.remove_prefix(key.size() + 1);
      const bool isQuoted = fields.starts_with('"');
      const std::string_view rest = fields.substr(isQuoted ? 1 : 0);
      const std::string& value = fields_[key] = rest.substr(0, rest.find(isQuoted ? '"' : ','));
      fields.remove_prefix(std::min(fields.size(), value.size() + (isQuoted ? 3 : 1)));
    }
  }

  [[nodiscard]] std::string text(const std::string& key) const {
    const auto found = fields_.find(key);
    return found != fields_.end() ? found->second : "";
  }
  [[nodiscard]] unsigned number(const std::string& key) const {
    return parseNumber(text(key)).value_or(0);
  }

private:
  std::map<std::string, std::string> fields_;
};

class DebugFile {
public:
  explicit DebugFile(std::string_view text) {
    for (const std::string& line : split(text, "\r\n"))
      if (const std::size_t tab = line.find('\t'); tab != std::string::npos)
        records_[line.substr(0, tab)].emplace_back(std::string_view(line).substr(tab + 1));
  }

  /// In order of their ids.
  const std::vector<Record>& all(const std::string& kind) { return records_[kind]; }

  std::vector<AddressRange> spansOf(const Record& record) {
    std::vector<AddressRange> ranges;
    for (const std::string& id : split(record.text("span"), "+")) {
      const Record& span = all("span").at(std::stoul(id));
      const unsigned base = all("seg").at(span.number("seg")).number("start");
      ranges.push_back({base + span.number("start"), span.number("size")});
    }
    return ranges;
  }

private:
  std::map<std::string, std::vector<Record>> records_;
};

/// The name of what starts at each address. An empty name ends what came before.
using Boundaries = std::map<unsigned, std::string>;

Boundaries labelBoundaries(DebugFile& file, std::string_view labelFile) {
  Boundaries boundaries;
  for (const Record& segment : file.all("seg"))
    boundaries[segment.number("start") + segment.number("size")] = "";
  for (const Record& segment : file.all("seg"))
    if (segment.number("size") != 0)
      boundaries[segment.number("start")] = segment.text("name");
  // Skips local labels, and the linker's own, such as __BSS_SIZE__.
  for (const auto& [name, address] : parseLabelFile(labelFile))
    if (!name.starts_with('@') && !name.ends_with("__"))
      boundaries[address] = name;
  return boundaries;
}

void addScopes(Boundaries& boundaries, DebugFile& file) {
  for (const Record& scope : file.all("scope")) {
    if (scope.text("parent").empty() ||
        !file.all("scope").at(scope.number("parent")).text("parent").empty())
      continue;
    for (const AddressRange& range : file.spansOf(scope)) {
      boundaries.erase(boundaries.lower_bound(range.first), boundaries.lower_bound(range.end()));
      boundaries[range.first] = scope.text("name");
      boundaries.try_emplace(range.end(), "(unnamed)");
    }
  }
}

} // namespace

DebugInfo parseDebugInfo(std::string_view debugFile, std::string_view labelFile) {
  DebugFile file(debugFile);
  Boundaries boundaries = labelBoundaries(file, labelFile);
  addScopes(boundaries, file);

  DebugInfo info;
  unsigned end = 0x10000;
  for (auto [first, name] : std::views::reverse(boundaries)) {
    if (!name.empty() && first < end)
      info.symbols.push_back({{first, end - first}, name});
    end = std::min(end, first);
  }
  std::ranges::reverse(info.symbols);

  constexpr unsigned assemblyLine = 0, externalLine = 1; // The third type is a line of a macro.
  for (const Record& line : file.all("line")) {
    const unsigned type = line.number("type");
    if (type == assemblyLine || type == externalLine)
      for (const AddressRange& range : file.spansOf(line))
        (type == externalLine ? info.sourceLines : info.assemblyLines)
            .push_back({range, file.all("file").at(line.number("file")).text("name"),
                        line.number("line")});
  }
  for (auto* lines : {&info.sourceLines, &info.assemblyLines})
    std::ranges::stable_sort(*lines, {}, &DebugInfo::Line::addresses);
  return info;
}

} // namespace brisk
