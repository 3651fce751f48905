/// The ways into the re-entrant region. Each tests one flag, and only on finding the region in use
/// moves its memory to the C stack for the length of the call.
#pragma once

#include "backend/output/listing.h"

namespace brisk::codegen {

class Guards {
public:
  Guards(Listing& listing, const Program& program, const ZeroPagePlan& zeroPage,
         unsigned overlaySize);

  /// Whether the region has no memory to look after.
  [[nodiscard]] bool areNeedless() const {
    return scratch_.empty() && lasting_.empty() && overlaySize_ == 0;
  }
  /// The code at the function's public label, which goes on to `body`.
  void writeEntry(const Function& function, const std::string& body);
  /// What the entries share.
  void writeRoutines();

private:
  void writeSave();
  void writeRestore();

  Listing& listing_;
  std::string stackPointer_;
  std::vector<ZeroPageByte> scratch_; ///< The main program may be using these too.
  std::vector<std::string> lasting_;
  unsigned overlaySize_;
};

} // namespace brisk::codegen
