#include "frontend/check/spelling.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace brisk::c {

namespace {

/// Counts insertions, deletions, replacements and swaps of neighbours.
std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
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

} // namespace brisk::c
