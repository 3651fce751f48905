/// A taken branch or an indexed read that crosses a page takes a cycle more. A linker config may
/// allow no alignment, so the text marks places where a gap may go, and a trial link tells how
/// wide each should be.
#pragma once

#include "backend/symbols.h"

#include <array>
#include <span>

namespace brisk {

/// What a function or an array loses to crossings, for each low byte of its address. Offsets count
/// from its start.
class Crossings {
public:
  /// `from` is the offset of the instruction after the branch.
  void addBranch(int from, int to, double takenCount);
  /// The index is taken to be spread evenly over the rest of the array, up to a page.
  void addReads(int base, int arraySize, double count);

  [[nodiscard]] double at(unsigned address) const { return cycles_[address % codegen::pageSize]; }
  /// The most that a gap could save.
  [[nodiscard]] double spread() const;

private:
  std::array<double, codegen::pageSize> cycles_{};
};

struct PageGap {
  std::size_t position; ///< In the text, at the start of a line that control does not fall into.
  std::size_t subject;  ///< Where the code or data that it moves starts in the text.
  std::string segment;
  Crossings crossings; ///< Of the subject.
};

struct Assembly {
  std::string text;
  std::vector<PageGap> gaps; ///< In the order of the text.
  double gapBytePrice = 0;   ///< The cycles that each byte of a gap must save.

  void prepend(std::string_view lines);
  /// The text with a line added at that place of each gap, or with none.
  [[nodiscard]] std::string with(std::span<const std::string> lines,
                                 std::size_t PageGap::* place) const;
};

/// Something that follows a gap, and where it lies while all gaps are empty.
struct Movable {
  const Crossings* crossings;
  unsigned address;
};

/// The cheapest width for the gap before each. They lie in one memory area, in order, so a gap
/// moves all the later ones too.
std::vector<unsigned> chooseGapWidths(std::span<const Movable> movables, double bytePrice);

} // namespace brisk
