/// A function's ranges, given what is assumed of its arguments, loads and calls.
///
/// Those inputs are widened here, where they are read, rather than where they are written. What the
/// function then tells others has passed its tests again, so a counter that stops at 10 is found
/// to.
#pragma once

#include "analysis/ranges.h"

namespace brisk::facts {

class AssumedRanges {
public:
  using Assume = std::function<Range(const Value& input)>;

  explicit AssumedRanges(const Function& function) : function_(&function), dominators_(function) {}

  /// Asks about each integer input in reached code, and analyses again if any has grown.
  void refresh(const Assume& assume);
  [[nodiscard]] const Ranges& current() const { return *ranges_; }

private:
  struct Input {
    std::optional<Range> range;
    unsigned growths = 0;
  };

  bool cover(const Value& value, const Range& assumed);

  const Function* function_;
  Dominators dominators_;
  std::optional<Ranges> ranges_;
  SideTable<Value, Input> inputs_;
  std::vector<const Value*> asked_;
  unsigned effort_ = 0; ///< The values analysed so far.
};

} // namespace brisk::facts
