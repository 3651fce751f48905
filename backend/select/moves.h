/// One step of a search: every way to carry out a node from a given state.
#pragma once

#include "backend/select/recipes.h"

#include <functional>

namespace brisk::codegen {

using UsageVisitor = std::function<void(unsigned& field)>;

/// Visits the fields of `Scene::Usage` that the node bears on.
void forEachUsage(Scene& scene, NodeId node, const UsageVisitor& visit);

/// What later blocks want of a block.
struct Demand {
  std::span<const NodeId> liveOut;
  std::vector<NodeId> wishes; ///< The constants worth keeping for them.

  void forEachUsage(Scene& scene, const ByteBlock& block, const UsageVisitor& visit) const;
};

class Moves {
public:
  /// Here and below, the scene must be as it is once the node is done.
  Moves(const Scene& scene, NodeId node);

  /// During each visit, `code` ends with the instructions of that way.
  void forEach(const CpuState& start, Code* code,
               const std::function<void(const Emitter&)>& visit) const;

private:
  void forgetDead(CpuState& state) const;

  const Scene* scene_;
  NodeId id_;
  std::vector<const Recipe*> recipes_;
  unsigned indexChoices_;
};

/// Roughly what a state will gain or lose later, in the tariff's units.
float outlookOf(const CpuState& state);

struct StateHash {
  std::size_t operator()(const CpuState& state) const;
};

} // namespace brisk::codegen
