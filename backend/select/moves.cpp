#include "backend/select/moves.h"

#include <algorithm>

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

void forEachOperandUsage(Scene& scene, const Node& node, const UsageVisitor& visit) {
  for (const NodeId operand : node.operands) {
    Scene::Usage& usage = scene.usage[operand];
    if (scene.function[operand].isFolded) {
      forEachOperandUsage(scene, scene.function[operand], visit);
      continue;
    }
    if (!scene.function[operand].isImmediate())
      visit(usage.lastUse);
    if (!node.takesCarry() || operand != node.operands.back())
      visit(scene.usage[usage.original].lastWish);
  }
}

} // namespace

float outlookOf(const CpuState& state) {
  constexpr float knownCarry = 0.1F, cheapValue = 0.2F, heldValue = 0.7F, owedStore = 0.55F;
  float outlook = isNumber(state.carry) ? -knownCarry : 0;
  for (const Register reg : registers) {
    const NodeId value = state.held[reg];
    const bool isRepeat = std::ranges::contains(std::span(state.held).first(reg), value);
    if (value != noNode)
      outlook -= isNumber(value) || isRepeat ? cheapValue : heldValue;
    if (state.isUnsavedIn(reg) && !isRepeat)
      outlook += owedStore;
  }
  return outlook;
}

std::size_t StateHash::operator()(const CpuState& state) const {
  std::size_t hash = state.unsaved;
  for (const NodeId value : {state.held[A], state.held[X], state.held[Y], state.carry, state.flags})
    hash = hash * 1000003 + value;
  return hash;
}

void forEachUsage(Scene& scene, NodeId id, const UsageVisitor& visit) {
  const Node& node = scene.function[id];
  if (!node.isAttached())
    forEachOperandUsage(scene, node, visit);
  if (const auto tested = testedBy(node))
    visit(scene.usage[scene.usage[*tested].original].lastTest);
}

void Demand::forEachUsage(Scene& scene, const ByteBlock& block, const UsageVisitor& visit) const {
  for (const NodeId value : liveOut)
    visit(scene.usage[value].lastUse);
  for (const NodeId constant : wishes)
    visit(scene.usage[constant].lastWish);
  // On the edge where it equals a constant, the register that holds it is worth knowing.
  if (const Node& exit = scene.function[block.nodes.back()];
      exit.op == ByteOp::Compare && isNumber(exit.operands[1]))
    visit(scene.usage[exit.operands[0]].lastWish);
}

Moves::Moves(const Scene& scene, NodeId node)
    : scene_(&scene), id_(node), recipes_(recipesFor(scene, node)),
      indexChoices_(1U << countIndexed(scene.function, scene.function[node])) {}

void Moves::forEach(const CpuState& start, Code* code,
                    const std::function<void(const Emitter&)>& visit) const {
  const Node& node = scene_->function[id_];
  Emitter base(*scene_, start, code);
  if (needsNoCode(node)) {
    forgetDead(base.state);
    visit(base);
    return;
  }
  base.expect(id_);
  base.source = node.origin != nullptr ? node.origin->location : SourceLocation{};

  // `parked` is the value that was moved out of harm's way, which is pointless if it met none.
  const auto tryRecipes = [&](const Emitter& prepared, NodeId parked) {
    const std::size_t length = code != nullptr ? code->size() : 0;
    bool hasSucceeded = false;
    for (const Recipe* recipe : recipes_)
      for (unsigned choices = 0; choices < indexChoices_; ++choices) {
        Emitter emitter = prepared;
        emitter.chooseIndices(choices);
        if (follow(*recipe, *scene_, id_, emitter) &&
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
      !(scene_->isLive(inA) || isIndexOf(scene_->function, node, inA)))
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
void Moves::forgetDead(CpuState& state) const {
  const unsigned index = scene_->index;
  for (const Register reg : registers) {
    const NodeId value = state.held[reg];
    if (value == noNode || scene_->isLive(value))
      continue;
    const Scene::Usage& usage = scene_->usage[value];
    const bool isNumberForY = reg == Y && isNumber(usage.original);
    if (usage.relation.offset != 0 && !isNumber(usage.original))
      state.hold(reg, scene_->isLive(usage.relation.base) ? value : noNode, false);
    else if (scene_->isLive(usage.original))
      state.hold(reg, usage.original, state.isUnsaved(usage.original));
    else if (scene_->usage[usage.original].lastWish > index || isNumberForY)
      state.hold(reg, usage.original, false);
    else
      state.hold(reg, noNode, false);
  }
  if (state.carry != noNode && state.carry > comparisonCarry && !scene_->isLive(state.carry))
    state.holdCarry(noNode, false);
  if (state.flags != noNode) {
    const NodeId original = scene_->usage[state.flags].original;
    state.flags = scene_->usage[original].lastTest > index ? original : noNode;
  }
}

} // namespace brisk::codegen
