/// The ways into the re-entrant region. Each tests one flag, and only on finding the region in use
/// saves its memory on the C stack for the length of the call.
#pragma once

#include "backend/output/listing.h"

namespace brisk::codegen {

class Guards {
public:
  Guards(Listing& listing, const Program& program, const ZeroPagePlan& zeroPage,
         unsigned overlaySize);

  /// Of the region outside zero page: its frames, and the scratch bytes that it has borrowed.
  [[nodiscard]] unsigned regionSize() const { return framesSize_ + scratch_.size(); }
  /// Whether the region has no memory to look after.
  [[nodiscard]] bool areNeedless() const {
    return lasting_.empty() && scratch_.empty() && framesSize_ == 0;
  }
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
};

} // namespace brisk::codegen
