/// What functions give up, step by step, until all that must be in zero page fits there.
#pragma once

#include "backend/program.h"

#include <span>

namespace brisk::codegen {

/// How freely a function may spend the zero page that its pointers cannot do without.
enum class PointerThrift : std::uint8_t {
  None,
  BetweenCalls,       ///< No pointer stays in zero page across a call.
  EachAccess,         ///< Each access copies its pointer there afresh.
  ApartFromArguments, ///< And none does so while arguments or results are in their places.
};

/// All but `pointers` is for the stacked region, which has no memory besides the scratch bytes and
/// the C stack.
struct Thrift {
  PointerThrift pointers = PointerThrift::None;
  bool spillsAtEveryCall = false;
  std::optional<unsigned> mostHeld; ///< Of the values that wait outside the frame at one time.
  bool usesStandardConvention = false;
};

class Economy {
public:
  [[nodiscard]] Thrift of(const Function& function) const;
  /// Asks more of those that can help the frames that found no room. False if none has more to
  /// give.
  bool tighten(const Program& program, std::span<const Frame* const> starved);

private:
  bool tightenPointers(const Program& program, std::span<const Frame* const> starved);
  bool tightenStacked(const Program& program, const Frame& starved,
                      std::set<const Function*>& done);

  SideTable<Global, PointerThrift> pointers_{PointerThrift::None};
  SideTable<Global, unsigned> steps_; ///< Taken by each function of the stacked region.
};

} // namespace brisk::codegen
