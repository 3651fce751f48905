/// Where in a function something must keep its content, as intervals of positions in its code.
#pragma once

#include <vector>

namespace brisk::codegen {

class LiveRange {
public:
  static constexpr unsigned anything = ~0U;

  /// From `start` up to but not including `end`. Segments that hold the same `content` never
  /// conflict, as a copy does not with its source.
  struct Segment {
    unsigned start, end;
    unsigned content = anything;
  };

  static LiveRange everywhere();

  /// Segments are added in order.
  void append(Segment segment);
  void merge(const LiveRange& other);
  [[nodiscard]] bool conflictsWith(const LiveRange& other) const;
  /// Whether it is live both before and after the instruction at `position`.
  [[nodiscard]] bool spans(unsigned position) const;
  /// Those of the sorted `positions` that it spans.
  [[nodiscard]] std::vector<unsigned> spanned(const std::vector<unsigned>& positions) const;
  /// The same intervals, conflicting with whatever they overlap.
  [[nodiscard]] LiveRange opaque() const;
  [[nodiscard]] const std::vector<Segment>& segments() const { return segments_; }

private:
  [[nodiscard]] std::vector<Segment>::const_iterator firstEndingAfter(unsigned position) const;

  std::vector<Segment> segments_; ///< Sorted and disjoint.
};

} // namespace brisk::codegen
