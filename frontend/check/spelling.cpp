#include "frontend/check/spelling.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace brisk::c {

namespace {

/// Counts insertions, deletions, replacements and swaps of neighbours.
std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

/// Each name has a space on both sides.
constexpr auto commonNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"assert.h", " assert "},
    {"conio.h", " cgetc clrscr cprintf cputc cputs gotoxy kbhit textcolor "},
    {"math.h", " ceil cos exp fabs floor pow sin sqrt "},
    {"peekpoke.h", " PEEK PEEKW POKE POKEW "},
    {"stdbool.h", " bool false true "},
    {"stddef.h", " NULL offsetof size_t "},
    {"stdint.h", " int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t "},
    {"stdio.h", " EOF FILE fopen fprintf getchar printf putchar puts sprintf "},
    {"stdlib.h", " abs atoi calloc exit free malloc qsort rand srand "},
    {"string.h", " memcmp memcpy memmove memset strcat strchr strcmp strcpy strlen "},
});

} // namespace

std::string suggestion(std::string_view misspelt, std::span<const std::string_view> candidates) {
  constexpr std::size_t longestName = 64;
  std::size_t best = misspelt.size() / 3 + 1;
  std::string_view nearest;
  for (const std::string_view candidate : candidates) {
    if (std::max(candidate.size(), misspelt.size()) > longestName)
      continue;
    if (const std::size_t distance = editDistance(misspelt, candidate); distance < best) {
      best = distance;
      nearest = candidate;
    }
  }
  return nearest.empty() ? "" : "; did you mean '" + std::string(nearest) + "'?";
}

std::string_view headerDeclaring(std::string_view name) {
  const std::string word = " " + std::string(name) + " ";
  for (const auto& [header, names] : commonNames)
    if (names.contains(word))
      return header;
  return {};
}

} // namespace brisk::c
