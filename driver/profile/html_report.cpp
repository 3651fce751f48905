// Fills in page.html.
#include "driver/profile/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace brisk {
namespace {

constexpr std::size_t hotLinesListed = 25;
/// From this share of the run up, a line's assembly is shown without a click.
constexpr double leastPercentOpen = 1;
/// The share that gets the strongest colour.
constexpr double hottestPercent = 25;

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char character : text)
    safe += std::string_view("&<>\"{").contains(character)
                ? fmt::format("&#{};", static_cast<int>(character))
                : std::string(1, character);
  return safe;
}

class Page {
public:
  Page(const RunProfile& profile, const RemarksByLine& remarks, Listings& listings)
      : profile_(profile), remarks_(remarks), listings_(listings) {
    for (const auto& [key, line] : profile.lines)
      if (files_.empty() || files_.back() != key.file)
        files_.push_back(key.file);
  }

  [[nodiscard]] std::string functionRows() const {
    std::string rows;
    for (const FunctionProfile& function : profile_.functions)
      rows += fmt::format("<tr><td class=text>{}{}<td>{}<td>{}<td>{}\n", escaped(function.name),
                          shareCell(function.cycles), grouped(function.calls),
                          grouped(function.bytes), function.zeroPageBytes);
    return rows;
  }

  [[nodiscard]] std::string hotLineRows() const {
    std::string rows;
    for (const LineKey& key : profile_.hottestLines(hotLinesListed)) {
      const std::uint64_t cycles = profile_.lines.at(key).cycles;
      rows += fmt::format("<tr><td class=text><a href=\"#{}\">{}</a>{}<td>{}\n", anchorOf(key),
                          escaped(shortName(key)), shareCell(cycles), grouped(cycles));
    }
    return rows;
  }

  [[nodiscard]] std::string fileTables() const {
    std::string tables;
    for (const std::string& file : files_) {
      tables +=
          fmt::format("<h2>{}</h2>\n<table>\n<tr><th>Share<th>Line<th class=\"text source\">Source"
                      "<th class=\"text code\">Assembly: cycles, runs, address\n",
                      escaped(file));
      const std::vector<std::string>& lines = listings_.linesOf(file);
      for (unsigned number = 1; number <= lines.size(); ++number)
        tables += sourceRow({file, number}, lines[number - 1]);
      tables += "</table>\n";
    }
    return tables;
  }

private:
  [[nodiscard]] std::string anchorOf(const LineKey& key) const {
    return fmt::format("f{}-{}", std::ranges::find(files_, key.file) - files_.begin(), key.number);
  }

  /// The root spreads out the small shares, which most lines have.
  [[nodiscard]] std::string shareCell(std::uint64_t cycles) const {
    const double percent = profile_.percentOf(cycles);
    return cycles == 0 ? "<td>"
                       : fmt::format("<td class=heat style=\"--share:{:.2f}\">{:.1f}%",
                                     std::min(1.0, std::sqrt(percent / hottestPercent)), percent);
  }

  [[nodiscard]] std::string sourceRow(const LineKey& key, const std::string& text) const {
    const auto line = profile_.lines.find(key);
    const bool hasCode = line != profile_.lines.end();
    std::string row =
        fmt::format("<tr id={}>{}<td class=quiet>{}<td class=text>{}", anchorOf(key),
                    shareCell(hasCode ? line->second.cycles : 0), key.number, escaped(text));
    if (const auto found = remarks_.find(key); found != remarks_.end())
      for (const std::string& remark : found->second)
        row += fmt::format("<div class=remark>{}</div>", escaped(remark));
    return row + "<td class=text>" + (hasCode ? assemblyOf(line->second) : "") + "</tr>\n";
  }

  [[nodiscard]] std::string assemblyOf(const LineProfile& line) const {
    std::string listing;
    for (const InstructionProfile& each : line.instructions)
      listing +=
          fmt::format("<span class=quiet>{:>10} {:>8} {:04X}</span>  {}\n", grouped(each.cycles),
                      grouped(each.runs), each.address, escaped(listings_.textOf(each.assembly)));
    return fmt::format("<details{}><summary>{} cycles, {} byte{}</summary><pre>{}</pre></details>",
                       profile_.percentOf(line.cycles) >= leastPercentOpen ? " open" : "",
                       grouped(line.cycles), line.bytes, line.bytes == 1 ? "" : "s", listing);
  }

  const RunProfile& profile_;
  const RemarksByLine& remarks_;
  Listings& listings_;
  std::vector<std::string> files_;
};

} // namespace

std::string htmlReport(const std::string& title, const RunProfile& profile,
                       const RemarksByLine& remarks, Listings& listings) {
  static constexpr std::pair<std::string_view, std::string_view> templates[] = {
#include "profile_page.inc"
  };
  const Page page(profile, remarks, listings);
  std::string html(templates[0].second);
  // No content holds a brace of its own, so none is taken for a slot.
  const auto fill = [&](std::string_view slot, const std::string& content) {
    for (std::size_t at = html.find(slot); at != std::string::npos; at = html.find(slot, at))
      html.replace(at, slot.size(), content);
  };
  fill("{{title}}", escaped(title));
  fill("{{cycles}}", grouped(profile.cycles));
  fill("{{functions}}", page.functionRows());
  fill("{{lines}}", page.hotLineRows());
  fill("{{files}}", page.fileTables());
  return html;
}

} // namespace brisk
