#include "backend/page_gaps.h"

#include <algorithm>
#include <ranges>

namespace brisk {

using codegen::pageSize;

void Crossings::addBranch(int from, int to, double takenCount) {
  for (int offset = std::min(from, to) + 1; offset <= std::max(from, to); ++offset)
    cycles_[static_cast<unsigned>(-offset) % pageSize] += takenCount;
}

void Crossings::addReads(int base, int arraySize, double count) {
  const int first = std::max(-base, 0);
  const int end = std::min<int>(arraySize - base, pageSize);
  for (int index = 1; index < end && first < end; ++index)
    cycles_[static_cast<unsigned>(-base - index) % pageSize] +=
        count * (end - std::max(index, first)) / (end - first);
}

double Crossings::spread() const {
  const auto [least, most] = std::ranges::minmax(cycles_);
  return most - least;
}

void Assembly::prepend(std::string_view lines) {
  text.insert(0, lines);
  for (PageGap& gap : gaps) {
    gap.position += lines.size();
    gap.subject += lines.size();
  }
}

std::string Assembly::with(std::span<const std::string> lines, std::size_t PageGap::* place) const {
  std::string filled;
  std::size_t copied = 0;
  for (const auto& [gap, line] : std::views::zip(gaps, lines)) {
    filled.append(text, copied, gap.*place - copied).append(line);
    copied = gap.*place;
  }
  return filled.append(text, copied);
}

std::vector<unsigned> chooseGapWidths(std::span<const Movable> movables, double bytePrice) {
  /// The cheapest way for the gaps so far to add up to a shift, modulo a page.
  struct Choice {
    double cost = std::numeric_limits<double>::infinity();
    unsigned lastWidth = 0;
  };
  std::vector<std::array<Choice, pageSize>> steps(1);
  steps[0][0].cost = 0;
  for (const Movable& movable : movables) {
    auto choices = steps.back();
    for (Choice& choice : choices)
      choice.lastWidth = 0;
    // Twice round, since a gap may carry the shift past a whole page.
    for (unsigned shift = 1; shift < 2 * pageSize; ++shift)
      if (const Choice narrower = choices[(shift - 1) % pageSize];
          narrower.cost + bytePrice < choices[shift % pageSize].cost)
        choices[shift % pageSize] = {narrower.cost + bytePrice, narrower.lastWidth + 1};
    for (unsigned shift = 0; shift < pageSize; ++shift)
      choices[shift].cost += movable.crossings->at(movable.address + shift);
    steps.push_back(choices);
  }

  std::vector<unsigned> widths(movables.size());
  unsigned shift = std::ranges::min_element(steps.back(), {}, &Choice::cost) - steps.back().begin();
  for (std::size_t step = movables.size(); step > 0; --step) {
    widths[step - 1] = steps[step][shift].lastWidth;
    shift = (shift - widths[step - 1]) % pageSize;
  }
  return widths;
}

} // namespace brisk
