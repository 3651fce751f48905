/// The ways into the re-entrant region. Each tests one flag, and only on finding the region in use
/// moves its memory to the C stack for the length of the call.
#pragma once

#include "backend/output/listing.h"

namespace brisk::codegen {

class Guards {
public:
  Guards(Listing& listing, const Program& program, const ZeroPagePlan& zeroPage,
         unsigned overlaySize);

  /// Of the region outside zero page: its frames; the scratch bytes that it has borrowed, and one
  /// that holds Y meanwhile; and a flag that says whether the hardware stack had room.
  [[nodiscard]] unsigned regionSize() const {
    return areNeedless()
               ? 0
               : framesSize_ + (scratch_.empty() ? 0 : scratch_.size() + 1) + (movesStack_ ? 1 : 0);
  }
  /// Whether the region has no memory to look after.
  [[nodiscard]] bool areNeedless() const {
    return lasting_.empty() && scratch_.empty() && framesSize_ == 0;
  }
  /// The code at the function's public label, which goes on to `body`.
  void writeEntry(const Function& function, const std::string& body);
  /// What the entries share.
  void writeRoutines();

private:
  [[nodiscard]] std::string loanByte(std::size_t index) const;
  [[nodiscard]] std::string roomFlag() const;
  void writeRun(const Function& function, const std::string& body);
  void writeLoan();
  /// These go between the region and the C stack.
  void writeMove(const std::string& byte, bool saves);
  void writeCopies(bool saves);
  void writeLoop(unsigned start, bool saves);
  void writeSave();
  void writeRestore();

  Listing& listing_;
  const Program& program_;
  const ZeroPagePlan& zeroPage_;
  std::vector<ZeroPageByte> scratch_; ///< The main program may be using these too.
  std::vector<std::string> lasting_;
  unsigned framesSize_;
  /// Recursion through other files passes no depth check, so the guards do as one would.
  bool movesStack_;
};

} // namespace brisk::codegen
