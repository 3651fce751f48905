#include "analysis/attributes/values/survival.h"

#include "analysis/attributes/calls/effects.h"
#include "analysis/attributes/pointers/points_to.h"
#include "analysis/attributes/program.h"

#include <algorithm>
#include <set>

namespace brisk::facts {

namespace {

constexpr int mostInstructionsSearched = 300;
constexpr unsigned mostTestsFollowed = 3;

class SurvivalSearch {
public:
  SurvivalSearch(const Solver& solver, const Instruction& store)
      : solver_(solver), store_(store), starts_(settledStarts(solver, accessesOf(store).front())),
        written_(solver.program().fields->writtenBy(accessesOf(store).front())) {}

  std::optional<std::vector<Edge>> run() {
    if (!written_.isComplete || fateFrom(store_.next()) != Fate::Kept)
      return std::nullopt;
    leave(store_.block(), mostTestsFollowed);
    return isEverOverwritten_ ? std::optional(edges_) : std::nullopt;
  }

private:
  enum class Fate : std::uint8_t { Kept, Read, Overwritten };

  void leave(Block* from, unsigned tests) {
    for (Block* to : from->successors()) {
      if (isOverwrittenFrom(to))
        isEverOverwritten_ = true;
      else if (tests > 1 && to->predecessors().size() == 1 && fateIn(to) == Fate::Kept)
        leave(to, tests - 1);
      else
        edges_.push_back({from, to});
    }
  }

  bool isOverwrittenFrom(const Block* start) {
    std::vector<const Block*> pending{start};
    std::set<unsigned> seen{start->id()};
    while (!pending.empty()) {
      const Block* block = pending.back();
      pending.pop_back();
      const Fate fate = fateIn(block);
      if (fate == Fate::Read)
        return false;
      if (fate == Fate::Kept)
        for (const Block* next : block->successors())
          if (seen.insert(next->id()).second)
            pending.push_back(next);
    }
    return true;
  }

  /// Once the pointer is computed again, a store through it may be to another place.
  Fate fateIn(const Block* block) {
    const auto* address = store_.pointer()->as<Instruction>();
    return block == store_.block() || (address != nullptr && address->block() == block)
               ? Fate::Read
               : fateFrom(block->first());
  }

  Fate fateFrom(const Instruction* first) {
    for (const Instruction* each = first; each != nullptr; each = each->next()) {
      if (--budget_ < 0 || each->op() == Op::Return || mayRead(*each))
        return Fate::Read;
      if (each->op() == Op::Store && each->pointer() == store_.pointer() &&
          each->accessType() == store_.accessType())
        return Fate::Overwritten;
    }
    return Fate::Kept;
  }

  [[nodiscard]] bool mayRead(const Instruction& instruction) const {
    if (instruction.op() == Op::Call)
      return touches(solver_, solver_.settled<MemoryEffects>(Position::site(instruction)).reads,
                     starts_);
    const auto isWritten = [&](const FieldUses::Use& read) {
      return std::ranges::contains(written_.uses, read.field, &FieldUses::Use::field);
    };
    return std::ranges::any_of(accessesOf(instruction), [&](const Access& access) {
      return access.reads &&
             std::ranges::any_of(solver_.program().fields->readBy(access).uses, isWritten);
    });
  }

  const Solver& solver_;
  const Instruction& store_;
  Pointees starts_;
  FieldUses written_;
  int budget_ = mostInstructionsSearched;
  std::vector<Edge> edges_;
  bool isEverOverwritten_ = false;
};

bool isStoredThroughAgain(const Instruction& store) {
  constexpr std::size_t mostUsesRead = 32;
  const std::span<const Use> uses = store.pointer()->uses();
  return uses.size() > mostUsesRead || std::ranges::any_of(uses, [&](Use use) {
           return use.user != &store && match(use.user, Op::Store) != nullptr;
         });
}

} // namespace

std::optional<std::vector<Edge>> edgesSurvived(const Solver& solver, const Instruction& store) {
  if (store.storedValue()->isConstant() || store.block()->last()->op() != Op::Branch ||
      !isStoredThroughAgain(store))
    return std::nullopt;
  return SurvivalSearch(solver, store).run();
}

} // namespace brisk::facts
