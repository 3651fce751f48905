#include "backend/select/block_search.h"

#include <algorithm>
#include <cmath>

namespace brisk::codegen {

namespace {

/// Attached nodes come with their producer, and a value that lives in its variable needs no load.
bool needsNoCode(const Node& node) {
  return node.isAttached() || (node.op == ByteOp::Load && node.addressing == Addressing::Direct &&
                               node.home == node.location);
}

unsigned countIndexed(const ByteFunction& function, const Node& node) {
  unsigned count = node.isAccess() && node.takesEitherIndex() ? 1 : 0;
  for (const NodeId operand : node.operands)
    if (function[operand].isFolded)
      count += countIndexed(function, function[operand]);
  return count;
}

bool isIndexOf(const ByteFunction& function, const Node& node, NodeId value) {
  if (node.isAccess() && !node.address().empty() && node.address()[0] == value)
    return true;
  return std::ranges::any_of(node.operands, [&](NodeId operand) {
    const Node& folded = function[operand];
    return folded.isFolded && (folded.op == ByteOp::Add ? folded.operands[0] == value
                                                        : isIndexOf(function, folded, value));
  });
}

std::optional<NodeId> testedBy(const Node& node) {
  if (node.op == ByteOp::IncrementIfZero || node.op == ByteOp::DecrementIfZero)
    return node.operands[1];
  if (node.op == ByteOp::IfSign || node.op == ByteOp::SignFill ||
      (node.op == ByteOp::Compare && node.operands[1] == 0))
    return node.operands[0];
  return std::nullopt;
}

} // namespace

float outlookOf(const CpuState& state) {
  float outlook = isNumber(state.carry) ? -0.1F : 0;
  for (const Register reg : registers) {
    const NodeId value = state.held[reg];
    const bool isRepeat =
        std::find(state.held.begin(), state.held.begin() + reg, value) != state.held.begin() + reg;
    if (value != noNode)
      outlook -= isNumber(value) || isRepeat ? 0.2F : 0.7F;
    if (state.isUnsavedIn(reg) && !isRepeat)
      outlook += 0.55F;
  }
  return outlook;
}

std::size_t BlockSearch::StateHash::operator()(const CpuState& state) const {
  std::size_t hash = state.unsaved;
  for (const NodeId value : {state.held[A], state.held[X], state.held[Y], state.carry, state.flags})
    hash = hash * 1000003 + value;
  return hash;
}

BlockSearch::BlockSearch(Scene& scene, BlockId block, std::span<const NodeId> liveOut,
                         std::vector<NodeId> wishes, Tariff tariff, Effort effort)
    : scene_(scene), block_(scene.function.blocks[block]), liveOut_(liveOut),
      wishes_(std::move(wishes)), tariff_(tariff), effort_(effort),
      layers_(block_.nodes.size() + 1) {}

std::vector<std::vector<BlockSearch::Ending>>
BlockSearch::explore(std::span<const CpuState> entries) {
  setUsage(true);
  std::vector<std::vector<Ending>> all;
  for (const CpuState& entry : entries) {
    std::vector<Ending>& endings = all.emplace_back();
    for (const unsigned point : run(entry))
      endings.push_back({points_[point].state, points_[point].cost * tariff_.unit()});
  }
  setUsage(false);
  return all;
}

Code BlockSearch::write(const CpuState& entry, const CpuState& exit) {
  setUsage(true);
  run(entry);
  std::vector<unsigned> path{layers_.back().points.at(exit)};
  while (points_[path.back()].parent != noNode)
    path.push_back(points_[path.back()].parent);
  std::ranges::reverse(path);

  Code code;
  for (unsigned depth = 0; depth + 1 < path.size(); ++depth) {
    Code trial;
    Code best;
    double bestCost = HUGE_VAL;
    forEachWay(depth, points_[path[depth]].state, &trial, [&](const Emitter& emitter) {
      if (emitter.state == points_[path[depth + 1]].state && tariff_.of(emitter.price) < bestCost) {
        bestCost = tariff_.of(emitter.price);
        best = trial;
      }
    });
    code.insert(code.end(), best.begin(), best.end());
  }
  setUsage(false);
  return code;
}

/// The scene's table is shared by all blocks, so each clears its entries as it leaves.
void BlockSearch::setUsage(bool isEntering) {
  const ByteFunction& function = scene_.function;
  unsigned index = 0;
  const auto mark = [&](unsigned& field) { field = isEntering ? index : 0; };
  const auto markOperands = [&](const Node& node, auto&& recurse) -> void {
    for (const NodeId operand : node.operands) {
      Scene::Usage& usage = scene_.usage[operand];
      if (function[operand].isFolded) {
        recurse(function[operand], recurse);
        continue;
      }
      if (!function[operand].isImmediate())
        mark(usage.lastUse);
      if (!node.takesCarry() || operand != node.operands.back())
        mark(scene_.usage[usage.original].lastWish);
    }
  };
  for (const NodeId id : block_.nodes) {
    ++index;
    if (!function[id].isAttached())
      markOperands(function[id], markOperands);
    if (const auto tested = testedBy(function[id]))
      mark(scene_.usage[scene_.usage[*tested].original].lastTest);
  }
  ++index;
  for (const NodeId value : liveOut_)
    mark(scene_.usage[value].lastUse);
  for (const NodeId constant : wishes_)
    mark(scene_.usage[constant].lastWish);
  // On the edge where it equals a constant, the register that holds it is worth knowing.
  if (const Node& exit = function[block_.nodes.back()];
      exit.op == ByteOp::Compare && isNumber(exit.operands[1]))
    mark(scene_.usage[exit.operands[0]].lastWish);
}

std::vector<unsigned> BlockSearch::run(const CpuState& entry) {
  ++visit_;
  std::vector<unsigned> beam{pointFor(0, entry)};
  points_[beam[0]].cost = 0;
  std::vector<unsigned> next;
  for (unsigned depth = 0; depth < block_.nodes.size(); ++depth) {
    next.clear();
    for (const unsigned from : beam) {
      if (points_[from].firstArc == noNode)
        expand(depth, from);
      for (unsigned arc = points_[from].firstArc; arc < points_[from].endArc; ++arc) {
        Point& to = points_[arcs_[arc].to];
        const float cost = points_[from].cost + arcs_[arc].cost;
        if (std::exchange(to.visit, visit_) != visit_)
          next.push_back(arcs_[arc].to);
        else if (to.cost <= cost)
          continue;
        to.cost = cost;
        to.parent = from;
      }
    }
    if (next.empty())
      throw InternalError("no recipe serves an operation");
    prune(next, depth + 1 < block_.nodes.size() ? effort_.beam : effort_.exits);
    std::swap(beam, next);
  }
  return beam;
}

void BlockSearch::prune(std::vector<unsigned>& beam, std::size_t limit) const {
  const auto score = [&](unsigned point) { return points_[point].cost + points_[point].outlook; };
  const float cutoff = score(std::ranges::min(beam, {}, score)) + effort_.margin;
  std::erase_if(beam, [&](unsigned point) { return score(point) > cutoff; });
  if (beam.size() <= limit)
    return;
  std::ranges::sort(beam, {}, [&](unsigned point) { return std::pair(score(point), point); });
  keepVaried(beam, limit, [&](unsigned point) -> const CpuState& { return points_[point].state; });
}

unsigned BlockSearch::pointFor(unsigned depth, const CpuState& state) {
  const auto [entry, isNew] = layers_[depth].points.try_emplace(state, points_.size());
  if (isNew)
    points_.push_back({state, outlookOf(state)});
  return entry->second;
}

void BlockSearch::expand(unsigned depth, unsigned point) {
  const unsigned first = arcs_.size();
  const CpuState start = points_[point].state;
  forEachWay(depth, start, nullptr, [&](const Emitter& emitter) {
    arcs_.push_back({pointFor(depth + 1, emitter.state),
                     static_cast<float>(tariff_.of(emitter.price) / tariff_.unit())});
  });
  points_[point].firstArc = first;
  points_[point].endArc = arcs_.size();
}

void BlockSearch::forEachWay(unsigned depth, const CpuState& start, Code* code, auto&& visit) {
  const NodeId id = block_.nodes[depth];
  const Node& node = scene_.function[id];
  scene_.index = depth + 1;
  Emitter base(scene_, start, code);
  if (needsNoCode(node)) {
    forgetDead(base.state);
    visit(base);
    return;
  }
  Layer& layer = layers_[depth];
  if (layer.indexChoices == 0) {
    layer.recipes = recipesFor(scene_, id);
    layer.indexChoices = 1U << countIndexed(scene_.function, node);
  }
  base.expect(id);
  base.source = node.origin != nullptr ? node.origin->location : SourceLocation{};

  // `parked` is the value that was moved out of harm's way, which is pointless if it met none.
  const auto tryRecipes = [&](const Emitter& prepared, NodeId parked) {
    const std::size_t length = code != nullptr ? code->size() : 0;
    bool hasSucceeded = false;
    for (const Recipe* recipe : layer.recipes)
      for (unsigned choices = 0; choices < layer.indexChoices; ++choices) {
        Emitter emitter = prepared;
        emitter.chooseIndices(choices);
        if (follow(*recipe, scene_, id, emitter) &&
            (parked == noNode || emitter.state.held[A] != parked || node.isTerminator())) {
          forgetDead(emitter.state);
          visit(emitter);
          hasSucceeded = true;
        }
        if (code != nullptr)
          code->resize(length);
      }
    return hasSucceeded;
  };

  if (!tryRecipes(base, noNode) && start.isCarryUnsaved() && base.moveCarryToA())
    tryRecipes(base, noNode);
  const NodeId inA = base.state.held[A];
  if (inA == noNode || node.op == ByteOp::Jump ||
      !(scene_.isLive(inA) || isIndexOf(scene_.function, node, inA)))
    return;
  const std::size_t length = code != nullptr ? code->size() : 0;
  for (const Register reg : {X, Y}) {
    Emitter parked = base;
    if (base.state.held[reg] != inA && parked.park(reg))
      tryRecipes(parked, inA);
    if (code != nullptr)
      code->resize(length);
  }
}

/// States that differ only in rubbish would crowd the beam.
void BlockSearch::forgetDead(CpuState& state) const {
  const unsigned index = scene_.index;
  for (const Register reg : registers) {
    const NodeId value = state.held[reg];
    if (value == noNode || scene_.isLive(value))
      continue;
    const Scene::Usage& usage = scene_.usage[value];
    const bool isNumberForY = reg == Y && isNumber(usage.original);
    if (usage.relation.offset != 0 && !isNumber(usage.original))
      state.hold(reg, scene_.isLive(usage.relation.base) ? value : noNode, false);
    else if (scene_.isLive(usage.original))
      state.hold(reg, usage.original, state.isUnsaved(usage.original));
    else if (scene_.usage[usage.original].lastWish > index || isNumberForY)
      state.hold(reg, usage.original, false);
    else
      state.hold(reg, noNode, false);
  }
  if (state.carry != noNode && state.carry > comparisonCarry && !scene_.isLive(state.carry))
    state.holdCarry(noNode, false);
  if (state.flags != noNode) {
    const NodeId original = scene_.usage[state.flags].original;
    state.flags = scene_.usage[original].lastTest > index ? original : noNode;
  }
}

} // namespace brisk::codegen
