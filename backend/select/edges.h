/// What it takes to get from one block's exit state to the state that the next one assumes.
#pragma once

#include "backend/homes/liveness.h"
#include "backend/select/moves.h"

#include <unordered_map>

namespace brisk::codegen {

class EdgeRepair {
public:
  enum class Position : std::uint8_t { EndOfSource, StartOfTarget, OwnBlock };

  /// `wishes` are the constants that the target would like to find, sorted.
  EdgeRepair(const Scene& scene, const Liveness& liveness, BlockId from, BlockId to,
             std::span<const NodeId> wishes);

  /// The exit state in the target's terms: phis for their inputs, and what the branch proves.
  [[nodiscard]] CpuState arrivalFrom(const CpuState& exit) const;
  [[nodiscard]] double cost(const CpuState& arrival, const CpuState& contract) const;
  Position write(const CpuState& arrival, const CpuState& contract, Code& code) const {
    return plan(arrival, contract, &code).first;
  }
  [[nodiscard]] double frequency() const { return tariff_.frequency; }

private:
  using StatePair = std::pair<CpuState, CpuState>;
  struct PairHash {
    std::size_t operator()(const StatePair& pair) const {
      return StateHash()(pair.first) * 31 + StateHash()(pair.second);
    }
  };

  [[nodiscard]] NodeId rename(NodeId value) const;
  [[nodiscard]] NodeId carryOnEdge(NodeId carry) const;
  std::pair<Position, double> plan(const CpuState& arrival, const CpuState& contract,
                                   Code* code) const;

  const Scene& scene_;
  const ByteBlock& from_;
  BlockId to_;
  const Node& terminator_;
  const std::vector<NodeId>& liveIn_;
  std::span<const NodeId> wishes_;
  std::map<NodeId, NodeId> phis_; ///< By their input.
  Tariff tariff_;
  mutable std::unordered_map<StatePair, double, PairHash>
      costs_; ///< Each is asked for several times.
};

} // namespace brisk::codegen
