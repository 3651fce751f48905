#include "backend/select/edges.h"

#include <algorithm>

namespace brisk::codegen {

EdgeRepair::EdgeRepair(const Scene& scene, const Liveness& liveness, BlockId from, BlockId to,
                       std::span<const NodeId> wishes)
    : scene_(scene), source_(from), from_(scene.function.blocks[from]), to_(to),
      terminator_(scene.function.terminator(from)), liveIn_(liveness.liveIn(to)), wishes_(wishes),
      tariff_{from_.frequency * from_.chanceOf(to), scene.program.bytePrice()} {
  const ByteBlock& target = scene.function.blocks[to];
  for (const NodeId phi : target.phis)
    phis_[scene.function[phi].operands[target.indexOf(from)]] = phi;
}

NodeId EdgeRepair::rename(NodeId value) const {
  if (const auto phi = phis_.find(value); phi != phis_.end())
    return phi->second;
  return std::ranges::binary_search(liveIn_, value) ? value : noNode;
}

CpuState EdgeRepair::arrivalFrom(const CpuState& exit) const {
  const bool provesEqual =
      terminator_.op == ByteOp::Compare && from_.targets[0] != to_ && from_.targets[2] != to_;
  CpuState arrival;
  for (const Register reg : registers) {
    NodeId value = exit.held[reg];
    if (value == noNode)
      continue;
    if (const NodeId live = rename(value); live != noNode) {
      arrival.hold(reg, live, exit.isUnsavedIn(reg));
      continue;
    }
    if (provesEqual && value == terminator_.operands[0])
      value = terminator_.operands[1];
    if (std::ranges::binary_search(wishes_, scene_.usage[value].original))
      arrival.hold(reg, scene_.usage[value].original, false);
  }
  if (exit.isCarryUnsaved() && rename(exit.carry) != noNode)
    arrival.holdCarry(rename(exit.carry), true);
  else
    arrival.holdCarry(carryOnEdge(exit.carry), false);
  return arrival;
}

void EdgeRepair::noteExits(std::span<const CpuState> exits) {
  for (const CpuState& exit : exits.subspan(arrivalOf_.size()))
    arrivalOf_.push_back(indexIn(arrivals_, arrivalFrom(exit)));
}

double EdgeRepair::cost(unsigned arrival, const CpuState& contract) {
  if (contracts_.empty() || contracts_[lastContract_] != contract) {
    lastContract_ = indexIn(contracts_, contract);
    costs_.resize(contracts_.size());
  }
  std::vector<double>& costs = costs_[lastContract_];
  costs.resize(arrivals_.size(), -1);
  if (costs[arrival] < 0)
    costs[arrival] = plan(arrivals_[arrival], contract, nullptr).second;
  return costs[arrival];
}

double EdgeRepair::leastCost(const CpuState& arrival, const CpuState& contract) const {
  constexpr Price transfer{2, 1};
  const auto isMissing = [&](Register reg) {
    return contract.held[reg] != noNode && !scene_.areEqual(arrival.held[reg], contract.held[reg]);
  };
  return tariff_.of(transfer) * static_cast<double>(std::ranges::count_if(registers, isMissing));
}

NodeId EdgeRepair::carryOnEdge(NodeId carry) const {
  if (terminator_.op == ByteOp::IfCarry)
    return from_.targets[1] == to_ ? 1 : 0;
  if (carry != comparisonCarry)
    return isNumber(carry) ? carry : noNode;
  const ByteFacts left = scene_.function[terminator_.operands[0]].facts;
  const ByteFacts right = scene_.function[terminator_.operands[1]].facts;
  const bool mayBeLess = from_.targets[0] == to_ && left.min < right.max;
  const bool mayBeAtLeast =
      from_.targets[1] == to_ || (from_.targets[2] == to_ && left.max > right.min);
  if (mayBeLess == mayBeAtLeast)
    return noNode;
  return mayBeLess ? 0 : 1;
}

std::pair<EdgeRepair::Position, double>
EdgeRepair::plan(const CpuState& arrival, const CpuState& contract, Code* code) const {
  Emitter emitter(scene_, arrival, code, true);
  const bool keepsCarry = contract.carry == arrival.carry;
  if (arrival.isCarryUnsaved() && !keepsCarry)
    emitter.moveCarryToA();
  if (contract.carry != noNode && !keepsCarry)
    emitter.fetchCarry(contract.carry);
  bool onlyStores = emitter.price.bytes == 0;

  std::array<NodeId, 3> wanted{};
  for (const Register reg : registers) {
    if (const NodeId value = emitter.state.held[reg];
        emitter.state.isUnsavedIn(reg) && !contract.isUnsaved(value))
      emitter.save(value);
    wanted[reg] = contract.held[reg] == noNode ? undefinedByte : contract.held[reg];
  }
  const float stores = emitter.price.bytes;
  emitter.arrange(wanted);
  // A register may hold an equal copy, which the target will not think of saving.
  for (const Register reg : registers)
    if (const NodeId value = emitter.state.held[reg];
        emitter.state.isUnsavedIn(reg) && !contract.isUnsaved(value))
      emitter.save(value);
  onlyStores = onlyStores && emitter.price.bytes == stores;

  const Price price = emitter.price;
  if (price.bytes == 0 || terminator_.op == ByteOp::Jump)
    return {Position::EndOfSource, tariff_.of(price)};
  if (scene_.function.blocks[to_].predecessors.size() == 1)
    return {Position::StartOfTarget, tariff_.of(price)};
  // Stores leave the flags alone, so they can also go before the branch.
  constexpr Price detour{2.5F, 3}; // Layout often saves the jump.
  const double apart = tariff_.of({price.cycles + detour.cycles, price.bytes + detour.bytes});
  const double early = Tariff{from_.frequency, tariff_.bytePrice}.of(price);
  if (onlyStores && early <= apart && terminator_.op != ByteOp::Dispatch)
    return {Position::EndOfSource, early};
  return {Position::OwnBlock, apart};
}

} // namespace brisk::codegen
