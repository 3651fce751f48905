/// How far from a pointer the accesses through it reach, those in callees included.
#pragma once

#include "analysis/cache.h"
#include "analysis/loops.h"
#include "analysis/program_facts.h"

#include <map>

namespace brisk {

/// The bytes from `begin` up to `end`, counted from a pointer.
struct ByteSpan {
  std::int64_t begin = 0, end = 0;

  [[nodiscard]] std::int64_t size() const { return end - begin; }
  /// Grows to hold the other too.
  void cover(const ByteSpan& other);
  bool operator==(const ByteSpan&) const = default;
};

struct Extent {
  ByteSpan possible;
  /// Its first and last bytes are sure to be accessed, so it lies inside the pointer's object.
  ByteSpan certain;
  bool isWritten = false;
  /// Estimates for one run of the code: bytes accessed at constant and at other offsets.
  double fixedAccesses = 0, indexedAccesses = 0;
  /// The uses that are accesses or arguments of calls. Every other use only moves the pointer.
  std::vector<Use> ends;
};

class Extents {
public:
  Extents(const ProgramFacts& facts, AnalysisCache& analyses)
      : facts_(&facts), analyses_(&analyses) {}

  /// In one run of a loop that came from the cache, through `root` and the pointers made from it
  /// by constant offsets. Nothing if an access is shared or unbounded, or the pointer is put to any
  /// other use.
  std::optional<Extent> within(const Loop& loop, Value* root);

private:
  class Walk;

  const std::optional<Extent>& ofArgument(Argument& argument);

  const ProgramFacts* facts_;
  AnalysisCache* analyses_;
  std::map<const Argument*, std::optional<Extent>> arguments_;
};

} // namespace brisk
