/// Saves bytes by sharing the code that blocks end or start with. Differences become phis.
#include "analysis/attributes/calls/library.h"
#include "analysis/cost.h"
#include "ir/builder.h"
#include "transform/scalar/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/ssa_updater.h"

#include <algorithm>

namespace brisk {

namespace {

constexpr long jumpBytes = 3;
/// Blocks that end alike are tried in pairs, so each is only tried with its nearest fellows.
constexpr std::size_t mostPartners = 24;

bool haveSameShape(const Instruction& a, const Instruction& b) {
  return a.op() == b.op() && a.op() != Op::Phi && a.op() != Op::Alloca && !facts::returnsTwice(a) &&
         !facts::returnsTwice(b) && a.type().agreesWith(b.type()) &&
         a.elementType() == b.elementType() && std::ranges::equal(a.blocks(), b.blocks()) &&
         a.has(Flag::Volatile) == b.has(Flag::Volatile) &&
         std::ranges::equal(a.operands(), b.operands(), [](const Value* x, const Value* y) {
           return x->type().agreesWith(y->type());
         });
}

/// Whether the operand is plain data, which costs no more for coming out of a phi.
bool takesPhi(const Instruction& user, unsigned index, const Value* other) {
  switch (user.op()) {
  case Op::Store: return index == 1;
  case Op::Call: return index != 0;
  case Op::Return: return true;
  default:
    return classOf(user.op()) <= OpClass::Comparison && !user.operand(index)->isConstant() &&
           !other->isConstant();
  }
}

/// Walks two blocks backwards for as long as they do the same, to find the tail best shared.
class TailMatch {
public:
  TailMatch(Block& first, Block& second) : first_(first), second_(second) {
    for (const Block* successor : first.successors())
      for (const Instruction* phi : successor->phis())
        differ(phi->incoming(&first), phi->incoming(&second), 0);
    Instruction* a = first.last();
    Instruction* b = second.last();
    long saved = a->op() == Op::Jump ? 0 : -jumpBytes;
    for (; a != nullptr && b != nullptr && absorb(*a, *b); a = a->previous(), b = b->previous()) {
      saved += a->op() == Op::Jump ? 0 : costOf(*a).bytes;
      long net = saved;
      for (const Difference& difference : differences_)
        net -= difference.bytes;
      if (net > gain_) {
        gain_ = net;
        starts_ = {a, b};
      }
    }
  }

  /// In bytes.
  [[nodiscard]] long gain() const { return gain_; }

  /// Moves the first block's tail to a block that both jump to.
  Block* merge() const {
    Block* shared = first_.splitBefore(*starts_.first);
    Block* spare = second_.splitBefore(*starts_.second);
    second_.terminator()->setBlock(0, shared);
    const auto unify = [&](Value* a, Value* b) -> Value* {
      if (a == b || (a->is<Instruction>() && a->as<Instruction>()->block() == shared))
        return a;
      Instruction* phi = Builder(*shared->first()).phi(a->type());
      phi->addPair(a, &first_);
      phi->addPair(b, &second_);
      return phi;
    };
    for (Instruction *a = starts_.first, *b = starts_.second; a != nullptr;
         a = a->next(), b = b->next()) {
      for (unsigned index = 0; index < a->operandCount(); ++index)
        a->setOperand(index, unify(a->operand(index), b->operand(index)));
      keepCommonFacts(*a, *b);
    }
    for (const Block* successor : shared->successors())
      for (Instruction* phi : successor->phis())
        phi->setIncoming(shared, unify(phi->incoming(shared), phi->incoming(spare)));
    spare->function().eraseBlock(*spare);
    return shared;
  }

private:
  struct Difference {
    const Value* a;
    const Value* b;
    long bytes; ///< What a phi for it would cost.
  };

  void differ(const Value* a, const Value* b, long bytes) {
    if (a != b)
      differences_.push_back({a, b, bytes});
  }

  bool absorb(const Instruction& a, const Instruction& b) {
    const auto isLocal = [](const Instruction& instruction) {
      return std::ranges::all_of(instruction.uses(),
                                 [&](Use use) { return blockOfUse(use) == instruction.block(); });
    };
    if (!haveSameShape(a, b) || !isLocal(a) || !isLocal(b) ||
        std::ranges::any_of(
            differences_, [&](const Difference& each) { return (each.a == &a) != (each.b == &b); }))
      return false;
    std::erase_if(differences_, [&](const Difference& each) { return each.a == &a; });
    constexpr long prohibitive = 1 << 20;
    for (unsigned index = 0; index < a.operandCount(); ++index) {
      const long size = static_cast<long>(a.operand(index)->type().size());
      differ(a.operand(index), b.operand(index),
             takesPhi(a, index, b.operand(index)) ? 3 * size - 2 : prohibitive);
    }
    return true;
  }

  Block& first_;
  Block& second_;
  std::vector<Difference> differences_; ///< Inputs of the tails so far that are not the same.
  long gain_ = 0;
  std::pair<Instruction*, Instruction*> starts_;
};

/// Merges each block with its best partner among those that end as it does.
long mergeAmong(std::vector<Block*> blocks) {
  long merges = 0;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    std::optional<TailMatch> best;
    std::size_t partner = 0;
    for (std::size_t other = index + 1; other < std::min(blocks.size(), index + mostPartners);
         ++other) {
      const TailMatch match(*blocks[index], *blocks[other]);
      if (match.gain() > (best ? best->gain() : 0)) {
        best.emplace(match);
        partner = other;
      }
    }
    if (best) {
      blocks[partner] = best->merge();
      ++merges;
    }
  }
  return merges;
}

/// Moves up what both arms of a branch start with.
long hoistFrom(const Block& block) {
  Instruction& branch = *block.terminator();
  if (branch.op() != Op::Branch || branch.blocks()[0] == branch.blocks()[1] ||
      std::ranges::any_of(branch.blocks(),
                          [](const Block* arm) { return arm->predecessors().size() != 1; }))
    return 0;
  for (long hoisted = 0;; ++hoisted) {
    Instruction& a = *branch.blocks()[0]->first();
    Instruction& b = *branch.blocks()[1]->first();
    if (a.isTerminator() || a.op() == Op::Call || !haveSameShape(a, b) ||
        !std::ranges::equal(a.operands(), b.operands()))
      return hoisted;
    // The comparison stays next to its branch.
    Instruction* test = branch.previous();
    const bool staysLast =
        test == branch.operand(0) && test->hasOneUse() && isComparison(test->op());
    a.moveBefore(staysLast ? *test : branch);
    keepCommonFacts(a, b);
    b.replaceWith(&a);
  }
}

} // namespace

Changed mergeTails(Function& function, PassContext& context) {
  const SideTable<Block, char> isCycleEntry = findCycleEntries(function);
  std::map<std::vector<unsigned>, std::vector<Block*>> byTargets;
  for (Block* block : function.blocks()) {
    const auto targets = block->terminator()->blocks();
    std::vector<unsigned> key{static_cast<unsigned>(block->terminator()->op())};
    std::ranges::transform(targets, std::back_inserter(key), &Block::id);
    if (std::ranges::none_of(targets,
                             [&](const Block* target) { return isCycleEntry[target] != 0; }))
      byTargets[key].push_back(block);
  }
  long merges = 0;
  for (const auto& [targets, blocks] : byTargets)
    merges += mergeAmong(blocks);
  return counted(context, "tails merged", merges);
}

Changed mergeHeads(Function& function, PassContext& context) {
  long hoisted = 0;
  for (const Block* block : function.blocks())
    hoisted += hoistFrom(*block);
  return counted(context, "common instructions hoisted", hoisted);
}

} // namespace brisk
