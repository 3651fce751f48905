/// The bits of each integer that can affect what the function does. The rest may be changed at
/// will, all at once. Valid until an instruction gains a use.
#pragma once

#include "ir/function.h"

#include <functional>

namespace brisk {

/// The bits of an operand that decide the bits `wanted` of the instruction's result.
std::uint64_t demandedOfOperand(const Instruction& user, unsigned index, std::uint64_t wanted);

class DemandedBits {
public:
  /// The most that is wanted of an operand, to judge by what lies outside the function.
  using Limit = std::function<std::uint64_t(const Instruction& user, unsigned index)>;

  explicit DemandedBits(const Function& function, const Limit& limit = {});

  /// Every bit, for a value that is newer than the analysis or wider than 64 bits.
  [[nodiscard]] std::uint64_t of(const Value* value) const;

private:
  std::vector<std::uint64_t> demanded_;
};

} // namespace brisk
