/// A beam search over the order of one block's operations, priced by the recipes themselves.
///
/// The scheduler must guess, since it runs before values have homes or registers. This runs for hot
/// blocks once the states around them are known.
#pragma once

#include "backend/select/moves.h"
#include "backend/select/precedence.h"

namespace brisk::codegen {

struct OrderProblem {
  const ByteBlock& block;
  const Demand& demand;
  Tariff tariff;
  CpuState entry;
  std::function<double(const CpuState&)> exitCost;
  double costToBeat; ///< The block's code and its exit together.
  unsigned beam;
};

/// The block's nodes in an order that costs less, or nothing.
std::optional<std::vector<NodeId>> findBetterOrder(Scene& scene, const MemoryOrder& memory,
                                                   const OrderProblem& problem);

} // namespace brisk::codegen
