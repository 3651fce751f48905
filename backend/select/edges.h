/// What it takes to get from one block's exit state to the state that the next one assumes.
#pragma once

#include "backend/homes/liveness.h"
#include "backend/select/moves.h"

namespace brisk::codegen {

class EdgeRepair {
public:
  enum class Position : std::uint8_t { EndOfSource, StartOfTarget, OwnBlock };

  /// `wishes` are the constants that the target would like to find, sorted.
  EdgeRepair(const Scene& scene, const Liveness& liveness, BlockId from, BlockId to,
             std::span<const NodeId> wishes);

  /// Takes in the source's exit states, of which there are more as the search goes on.
  void noteExits(std::span<const CpuState> exits);
  /// The distinct exit states in the target's terms.
  [[nodiscard]] const std::vector<CpuState>& arrivals() const { return arrivals_; }
  /// For each exit that has been noted, the index of its arrival.
  [[nodiscard]] const std::vector<unsigned>& arrivalOf() const { return arrivalOf_; }

  double cost(unsigned arrival, const CpuState& contract);
  /// A bound on that, which is far quicker to find.
  [[nodiscard]] double leastCost(const CpuState& arrival, const CpuState& contract) const;
  [[nodiscard]] double costFromExit(const CpuState& exit, const CpuState& contract) const {
    return plan(arrivalFrom(exit), contract, nullptr).second;
  }
  Position write(unsigned exit, const CpuState& contract, Code& code) const {
    return plan(arrivals_[arrivalOf_[exit]], contract, &code).first;
  }
  [[nodiscard]] BlockId source() const { return source_; }
  [[nodiscard]] double frequency() const { return tariff_.frequency; }

private:
  /// With phis for their inputs, and what the branch proves.
  [[nodiscard]] CpuState arrivalFrom(const CpuState& exit) const;
  [[nodiscard]] NodeId rename(NodeId value) const;
  [[nodiscard]] NodeId carryOnEdge(NodeId carry) const;
  std::pair<Position, double> plan(const CpuState& arrival, const CpuState& contract,
                                   Code* code) const;

  const Scene& scene_;
  BlockId source_;
  const ByteBlock& from_;
  BlockId to_;
  const Node& terminator_;
  const std::vector<NodeId>& liveIn_;
  std::span<const NodeId> wishes_;
  std::map<NodeId, NodeId> phis_; ///< By their input.
  Tariff tariff_;
  std::vector<CpuState> arrivals_;
  std::vector<unsigned> arrivalOf_;
  /// Each cost is asked for several times, and those of one contract in a row.
  std::vector<CpuState> contracts_;
  std::vector<std::vector<double>> costs_; ///< By contract and arrival. Negative until known.
  unsigned lastContract_ = 0;
};

} // namespace brisk::codegen
