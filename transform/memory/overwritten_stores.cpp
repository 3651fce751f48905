/// Each write searches forwards, within a budget, for anything that could read it.
#include "analysis/alias.h"
#include "analysis/function_analyses.h"
#include "transform/memory/passes.h"

#include <set>

namespace brisk {

namespace {

/// Instructions that one search may pass.
constexpr int readerSearchBudget = 400;

bool isWrite(const Instruction& instruction) {
  return instruction.op() == Op::Store || instruction.op() == Op::MemSet ||
         instruction.op() == Op::MemCopy;
}

class ReaderSearch {
public:
  ReaderSearch(const Aliases& aliases, const Dominators& dominators, const Instruction& write)
      : aliases_(&aliases), dominators_(&dominators), location_(Location::of(write)),
        pending_{write.next()} {}

  bool findsNone() {
    while (!pending_.empty()) {
      const Instruction* from = pending_.back();
      pending_.pop_back();
      if (!scan(from))
        return false;
    }
    return true;
  }

private:
  bool scan(const Instruction* from) {
    for (const Instruction* later = from; later != nullptr; later = later->next()) {
      if (--budget_ < 0 || aliases_->mayRead(*later, location_))
        return false;
      if (overwrites(*later))
        return true;
      if (later->op() == Op::Return)
        return isLocal();
    }
    for (const Block* successor : from->block()->successors()) {
      if (aliases_->variesFrom(location_.pointer, successor, *dominators_))
        return false;
      if (visited_.insert(successor->id()).second)
        pending_.push_back(successor->first());
    }
    return true;
  }

  [[nodiscard]] bool overwrites(const Instruction& later) const {
    if (!isWrite(later))
      return false;
    const Location written = Location::of(later);
    const std::optional<int> offset = aliases_->distance(written.pointer, location_.pointer);
    return written.size != facts::anySize && offset && *offset >= 0 &&
           *offset + location_.size <= written.size;
  }

  [[nodiscard]] bool isLocal() const {
    const Value* root = facts::rootOf(location_.pointer);
    return root != nullptr && match(root, Op::Alloca) != nullptr;
  }

  const Aliases* aliases_;
  const Dominators* dominators_;
  Location location_;
  int budget_ = readerSearchBudget;
  std::vector<const Instruction*> pending_;
  std::set<unsigned> visited_;
};

} // namespace

Changed removeOverwrittenStores(Module& module, PassContext& context) {
  const ProgramFacts& facts = context.analyses.factsOf(module);
  auto changed = Changed::No;
  for (const Function* function : module.definedFunctions()) {
    const Aliases aliases(facts);
    const auto known = context.analyses.of(*function);
    for (Instruction* write : function->instructions()) {
      if (isWrite(*write) && write->has(Flag::Private) &&
          ReaderSearch(aliases, known->dominators(), *write).findsNone()) {
        write->erase();
        context.count("overwritten stores removed");
        changed = Changed::Yes;
      }
    }
  }
  return changed;
}

} // namespace brisk
