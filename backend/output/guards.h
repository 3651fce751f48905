/// The ways into the re-entrant region. Each tests one flag, and only on finding the region in use
/// stashes its memory for the length of the call.
#pragma once

#include "backend/output/stash.h"

namespace brisk::codegen {

class Guards {
public:
  Guards(Listing& listing, const Program& program, const ZeroPagePlan& zeroPage,
         unsigned overlaySize);

  /// Of the region outside zero page: its frames, the scratch bytes that it has borrowed, and a
  /// flag that says whether the hardware stack had room.
  [[nodiscard]] unsigned regionSize() const {
    return areNeedless() ? 0 : framesSize_ + scratch_.size() + (movesStack_ ? 1 : 0);
  }
  /// Whether the region has no memory to look after.
  [[nodiscard]] bool areNeedless() const {
    return lasting_.empty() && scratch_.empty() && framesSize_ == 0;
  }
  [[nodiscard]] bool marksStashes() const { return !areNeedless() && stashes_.areMarked(); }
  [[nodiscard]] bool checksOverflow() const { return !areNeedless() && !movesStack_; }
  /// The code at the function's public label, which goes on to `body`.
  void writeEntry(const Function& function, const std::string& body);
  /// What the entries share.
  void writeRoutines();

private:
  /// Bytes of the region that one loop moves.
  struct Run {
    std::string start;
    unsigned size;
  };

  [[nodiscard]] std::vector<Run> runs() const;
  [[nodiscard]] std::string regionByte(std::size_t offset) const;
  [[nodiscard]] std::string roomFlag() const { return regionByte(regionSize() - 1); }
  void writeEnter(std::string_view label);
  void writeLoan();
  void writeSave();
  void writeRestore();

  Listing& listing_;
  const Program& program_;
  const ZeroPagePlan& zeroPage_;
  std::vector<ZeroPageByte> scratch_; ///< The main program may be using these too.
  std::vector<ZeroPageByte> lasting_;
  unsigned framesSize_;
  Stashes stashes_;
  /// Recursion through other files passes no depth check, so the guards do as one would.
  bool movesStack_;
};

} // namespace brisk::codegen
