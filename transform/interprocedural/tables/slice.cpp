#include "transform/interprocedural/tables/slice.h"

#include "analysis/attributes/calls/effects.h"
#include "analysis/attributes/calls/library.h"
#include "analysis/constant_memory.h"
#include "ir/address.h"

#include <algorithm>
#include <ranges>

namespace brisk::tables {

namespace {

constexpr std::size_t mostMembers = 120;

} // namespace

bool callsStrlen(const Instruction& call) {
  const facts::LibraryFunction* library = facts::libraryCallee(call);
  return library != nullptr && library->name == "strlen" && call.type().isInteger();
}

bool Slice::contains(const Value* value) const { return std::ranges::contains(members, value); }

Slicer::Slicer(FunctionAnalyses& known, const ProgramFacts& facts)
    : facts_(&facts), dominators_(known.dominators()), loops_(known.loops()) {
  unsigned next = 0;
  for (const Argument* argument : dominators_.order().front()->function().arguments())
    positions_[argument] = next++;
  for (const Block* block : dominators_.order())
    for (const Instruction& instruction : *block)
      positions_[&instruction] = next++;
}

std::vector<Block*> Slicer::blocksDeciding(const Block* block) const {
  // So many branches never fit in a slice, whatever the rest are.
  constexpr std::size_t tooMany = mostMembers + 2;
  const Block* top = dominators_.parent(block);
  const auto isEntry = [&](const Block* from) { return !dominators_.dominates(block, from); };
  const bool hasOneEntry = std::ranges::count_if(block->predecessors(), isEntry) == 1;
  std::vector<Block*> deciding;
  const auto addPredecessorsOf = [&](const Block* later) {
    for (Block* from : later->predecessors() | std::views::take(tooMany + 1))
      if ((!hasOneEntry || from != top) && !std::ranges::contains(deciding, from))
        deciding.push_back(from);
  };
  addPredecessorsOf(block);
  for (std::size_t next = 0; next < deciding.size() && deciding.size() < tooMany; ++next)
    if (deciding[next] != top)
      addPredecessorsOf(deciding[next]);
  return deciding;
}

bool Slicer::canJoin(const Instruction& instruction) const {
  switch (instruction.op()) {
  case Op::Load:
    return instruction.has(Flag::Private) &&
           asConstantData(splitAddress(instruction.pointer()).base);
  case Op::Call:
    return instruction.directCallee() != nullptr &&
           (instruction.directCallee()->isDefined() || callsStrlen(instruction)) &&
           facts_->effects(instruction) == facts::Effects{};
  case Op::Phi:
    if (instruction.operandCount() > mostMembers + 1)
      return false; // The slice would need the end of each predecessor but one.
    // A cycle with two entries is no `Loop`, so what it carries round would go unnoticed.
    return std::ranges::all_of(instruction.block()->predecessors(), [&](const Block* from) {
      return positionOf(from->last()) < positionOf(&instruction) ||
             dominators_.dominates(instruction.block(), from);
    });
  default:
    return isPure(instruction.op()) ||
           (instruction.isTerminator() && !instruction.has(Flag::Delay));
  }
}

/// The input comes before all the rest, and the root has one value for each of the input's.
bool Slicer::isWellFormed(const Slice& slice) const {
  const Block* end = slice.exit ? slice.exit->to : slice.root->block();
  return std::ranges::all_of(slice.members, [&](const Instruction* member) {
    const Loop* loop = loops_.loopOf(member->block());
    const bool isCarried = member->op() == Op::Phi && loop && loop->header() == member->block();
    return dominators_.dominates(slice.input, member) && !(isCarried && loop->contains(end));
  });
}

/// Takes in the latest of the values that the slice needs, until one cannot be.
std::vector<Slice> Slicer::grow(Slice slice) const {
  std::map<unsigned, Value*> needed;
  const auto need = [&](Value* value) {
    if (!value->isConstant() && !slice.contains(value))
      needed[positionOf(value)] = value;
  };
  const auto needBranches = [&](const std::vector<Block*>& blocks) {
    for (const Block* block : blocks)
      need(block->last());
  };
  need(slice.root);
  if (slice.exit)
    needBranches(loops_.loopOf(slice.root->block())->blocks());

  std::vector<Slice> found;
  while (!needed.empty() &&
         slice.members.size() + std::max(needed.size() - 1, 1UZ) <= mostMembers) {
    auto* latest = needed.extract(std::prev(needed.end())).mapped()->as<Instruction>();
    if (latest == nullptr || !canJoin(*latest))
      break;
    slice.members.push_back(latest);
    std::ranges::for_each(latest->operands(), need);
    if (latest->op() == Op::Phi)
      needBranches(blocksDeciding(latest->block()));
    slice.input = needed.size() == 1 ? needed.begin()->second : nullptr;
    if (slice.input != nullptr && slice.input->type().isInteger() && slice.contains(slice.root) &&
        isWellFormed(slice))
      found.push_back(slice);
  }
  return found;
}

std::vector<Slice> Slicer::slicesOf(Instruction& root) const { return grow({&root}); }

std::vector<Slice> Slicer::slicesOf(const Loop& loop) const {
  std::vector<Instruction*> results;
  std::vector<Instruction*> body;
  for (const Block* block : loop.blocks())
    for (Instruction& instruction : *block)
      if (isUsedOutside(*body.emplace_back(&instruction), loop))
        results.push_back(&instruction);
  const std::vector<Edge> exits = loop.exits();
  if (results.size() != 1 || exits.size() != 1 || loops_.loopOf(results[0]->block()) != &loop)
    return {};
  std::vector<Slice> slices = grow({results.front(), exits.front()});
  std::erase_if(slices, [&](const Slice& slice) {
    return !std::ranges::all_of(body,
                                [&](const Instruction* each) { return slice.contains(each); });
  });
  return slices;
}

} // namespace brisk::tables
