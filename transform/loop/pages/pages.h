/// Splits a long walk into pages: an outer loop that moves the bases, around an inner one that is
/// short enough for a byte index. Choosing the induction variables of each does the rest.
#pragma once

#include "transform/loop/expander.h"

namespace brisk::loop {

/// For small constant strides: each page is so many iterations.
Changed paginateByCount(Nest& nest, const Loop& loop);
/// For any stride that fits a byte: a page ends when one counter's low byte carries.
Changed paginateByCarry(Nest& nest, const Loop& loop);

/// Gives a loop with a run-time count a copy, in front, for its whole pages. Neither then needs
/// to allow for the other's case, and a short run goes straight to the second.
Changed splitOffWholePages(Nest& nest, const Loop& loop);

/// Whether the access may be indexed from a base up to a page below it. That makes stray reads,
/// which hardware may notice, and sim65 does not wrap a sum that starts below zero.
bool mayIndexFromBelow(Nest& nest, const Instruction& access);

/// The outer loop, while it is being put around `loop`.
class PageLoop {
public:
  explicit PageLoop(const Loop& loop);

  /// A value for each page: `first`, and then `later`.
  Instruction* carry(Value* first, Value* later) const;
  /// One that moves by `step` from page to page.
  [[nodiscard]] Instruction* carryStepping(Value* first, const mpz_class& step) const;
  /// Makes a variable of the inner loop go on from where the last page left it.
  void carryOver(Instruction& phi) const;

  /// The latch's exit, if it has one, now comes at the end of a page.
  void takeExit() const;
  /// Ends the latch with a choice between the next iteration and the end of the page.
  void closePage(Block& from, Value* goesOn) const;
  /// Ends the page with a choice between the next and the exit.
  void closeWalk(Value* goesOn) const;

  Block *header, *preheader, *latch;
  Block* exit;  ///< Where the latch leaves to, or null.
  Block* start; ///< Of each page.
  Block* end;   ///< It jumps to `start`.
};

} // namespace brisk::loop
