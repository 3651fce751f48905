/// A stash is a copy of static memory, or of part of the hardware stack, that waits on the C stack
/// for a call to return.
///
/// A long jump passes over the code that would put it back, and files that are compiled apart share
/// no variable in which to list their stashes. So a stash gets a mark on top: a signature, the
/// address of the rest of the mark, the address that the bytes came from, and their count. Our
/// `longjmp` searches the C stack for marks. A mark loses its signature as it is popped.
#pragma once

#include "backend/output/listing.h"

namespace brisk::codegen {

/// Writes the code that makes stashes and puts them back. It changes A and Y.
class Stashes {
public:
  Stashes(Listing& listing, bool areMarked) : listing_(listing), areMarked_(areMarked) {}

  [[nodiscard]] bool areMarked() const { return areMarked_; }
  /// At most 255 bytes. Only `pop` keeps X.
  void push(const std::string& start, unsigned size);
  void pop(const std::string& start, unsigned size);
  /// The 128 bytes from `base,x` on. Both leave X 128 higher.
  void pushHalfPage(const std::string& base);
  void popHalfPage(const std::string& base);

private:
  Listing& listing_;
  bool areMarked_;
};

/// What marked stashes call.
void writeMarkRoutines(Listing& listing, const Program& program);

bool isLibraryLongjmp(const Global* global);
/// Takes the place of its import.
void writeLongjmp(Listing& listing, const Program& program);

} // namespace brisk::codegen
