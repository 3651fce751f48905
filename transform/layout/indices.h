/// Turns a region's pointers into integers wherever they rest or are compared.
#pragma once

#include "transform/layout/plan.h"

#include <functional>

namespace brisk::layout {

/// Values change type in place, so the sums of every region stay valid. The module is ill-typed
/// from the first call until each region's accesses have been rewritten too.
class IndexWriter {
public:
  struct Spelling {
    std::function<unsigned(unsigned holder)> bitsOf;
    std::function<Sum(unsigned holder, const Pointer&)> indexFor;
  };

  explicit IndexWriter(Module& module) : module_(module) {}

  void respell(const Region& region, const Spelling& spelling);
  /// Covers the comparisons as well.
  void respell(const Plan& plan);
  /// Brings initialisers and the types of calls into line, once every region is respelt.
  void finish();

private:
  Module& module_;
  /// For each variable, the index that replaces each of some relocations.
  SideTable<Global, std::map<unsigned, std::uint16_t>> constants_;
};

/// Erases the address arithmetic that nothing uses any more.
void eraseDeadAddresses(const Module& module);

} // namespace brisk::layout
