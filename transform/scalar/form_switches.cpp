/// Turns a chain of `if (x == A) ... else if (x == B)` into a switch.
#include "analysis/dominators.h"
#include "transform/scalar/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"

#include <algorithm>

namespace brisk {

namespace {

/// Fewer are tested faster one by one, and in the order that the author chose.
constexpr std::size_t fewestCases = 6;

/// A branch on whether a value equals a constant.
struct Case {
  Block* block;
  WithConstant test;
  Block *equal, *unequal;
};

std::optional<Case> caseEnding(Block& block) {
  const Instruction& branch = *block.terminator();
  if (branch.op() != Op::Branch || branch.blocks()[0] == branch.blocks()[1])
    return std::nullopt;
  for (const unsigned side : {0, 1})
    if (const auto test = matchConstant(branch.operand(0), side == 0 ? Op::Eq : Op::Ne);
        test && test->value->type().isInteger())
      return Case{&block, *test, branch.blocks()[side], branch.blocks()[1 - side]};
  return std::nullopt;
}

std::vector<Case> chainFrom(Block& block) {
  std::vector<Case> chain;
  for (auto next = caseEnding(block); next; next = caseEnding(*next->unequal)) {
    const auto isRepeated = [&](const Case& earlier) {
      return earlier.test.number == next->test.number;
    };
    const Instruction* test = next->test.instruction;
    if (!chain.empty() &&
        (next->test.value != chain[0].test.value || next->block->predecessors().size() != 1 ||
         next->block->first() != test || !test->next()->isTerminator() || !test->hasOneUse() ||
         std::ranges::any_of(chain, isRepeated)))
      break;
    chain.push_back(*next);
  }
  return chain;
}

/// Each way out gets a block of its own, which keeps its inputs to phis apart from the others'.
void makeSwitch(const std::vector<Case>& chain) {
  Instruction& first = *chain[0].block->terminator();
  std::vector<Block*> arms;
  arms.reserve(chain.size());
  for (const Case& each : chain)
    arms.push_back(each.block->splitEdgeTo(*each.equal));
  Block* otherwise = chain.back().block->splitEdgeTo(*chain.back().unequal);
  Instruction* choice = Builder(first).switchOn(chain[0].test.value, otherwise);
  for (std::size_t index = 0; index < chain.size(); ++index)
    choice->addPair(chain[index].test.number, arms[index]);
  first.erase();
  for (const Case& each : std::span(chain).subspan(1))
    each.block->function().eraseBlock(*each.block);
}

} // namespace

Changed formSwitches(Function& function, PassContext& context) {
  long formed = 0;
  for (Block* block : Dominators(function).preorder())
    if (const auto chain = block->isErased() ? std::vector<Case>{} : chainFrom(*block);
        chain.size() >= fewestCases) {
      makeSwitch(chain);
      ++formed;
    }
  return counted(context, "chains of tests made switches", formed);
}

} // namespace brisk
