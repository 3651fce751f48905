/// Each load searches backwards, within a budget, for an access to the same place on every path.
#include "analysis/alias.h"
#include "analysis/constant_memory.h"
#include "analysis/function_analyses.h"
#include "ir/builder.h"
#include "transform/memory/passes.h"
#include "transform/utils/ssa_updater.h"

#include <algorithm>
#include <set>

namespace brisk {

namespace {

/// Instructions that one search may pass.
constexpr int searchBudget = 600;

/// An earlier access that shows what the place holds, `offset` bytes into its own value.
struct Provider {
  Instruction* access;
  int offset;

  [[nodiscard]] Value* value() const {
    return access->op() == Op::Load ? access : access->operand(1);
  }
};

/// Finds what a load or store would see at its address just before it runs.
class ContentSearch {
public:
  ContentSearch(const Aliases& aliases, const Dominators& dominators, Instruction& access)
      : aliases_(&aliases), dominators_(&dominators), access_(&access),
        location_(Location::of(access)) {}

  /// Whether every path has a provider.
  bool run() {
    if (!scan(access_->block(), access_->previous()))
      return false;
    isLocal = !providers.empty();
    while (!pending_.empty()) {
      Block* block = pending_.back();
      pending_.pop_back();
      if (!scan(block, block->last()))
        return false;
    }
    return !providers.empty();
  }

  std::vector<Provider> providers;
  bool isLocal = false; ///< The one provider comes earlier in the access's own block.
  bool crossesCall = false;

private:
  bool scan(Block* block, Instruction* from) {
    for (Instruction* earlier = from; earlier != nullptr; earlier = earlier->previous()) {
      if (const std::optional<int> offset = offsetWithin(*earlier)) {
        providers.push_back({earlier, *offset});
        return true;
      }
      if (--budget_ < 0 || aliases_->mayWrite(*earlier, location_))
        return false;
      crossesCall |= earlier->op() == Op::Call;
    }
    if (block->predecessors().empty() ||
        aliases_->variesFrom(location_.pointer, block, *dominators_))
      return false;
    for (Block* predecessor : block->predecessors())
      if (visited_.insert(predecessor->id()).second)
        pending_.push_back(predecessor);
    return true;
  }

  [[nodiscard]] std::optional<int> offsetWithin(const Instruction& earlier) const {
    const Type wanted = access_->accessType();
    const Op op = earlier.op();
    const bool isFill = op == Op::MemSet && earlier.operand(1)->is<Number>() &&
                        Location::of(earlier).size != facts::anySize;
    if ((op != Op::Load && op != Op::Store && !isFill) || earlier.has(Flag::Volatile))
      return std::nullopt;
    if (!isFill && !earlier.accessType().agreesWith(wanted) &&
        !(earlier.accessType().isInteger() && wanted.isInteger()))
      return std::nullopt;
    const Location held = Location::of(earlier);
    const std::optional<int> offset = aliases_->distance(held.pointer, location_.pointer);
    if (!offset || *offset < 0 || *offset + location_.size > held.size)
      return std::nullopt;
    return offset;
  }

  const Aliases* aliases_;
  const Dominators* dominators_;
  Instruction* access_;
  Location location_;
  int budget_ = searchBudget;
  std::vector<Block*> pending_;
  std::set<unsigned> visited_;
};

Value* extract(const Provider& provider, Type type) {
  Builder builder(*provider.access->next());
  Value* whole = provider.value();
  if (provider.access->op() == Op::MemSet)
    return filledWith(builder.context(), type, *whole->as<Number>());
  if (whole->type().agreesWith(type))
    return whole;
  if (provider.offset != 0)
    whole = builder.binaryWith(Op::LShr, whole, 8 * provider.offset);
  return builder.resize(whole, type.bits());
}

class Forwarder {
public:
  Forwarder(Function& function, const ProgramFacts& facts, PassContext& context)
      : known_(context.analyses.of(function)), aliases_(facts, &known_->ranges()),
        isRecursive_(facts.isRecursive(function)), context_(&context) {}

  Changed run() {
    auto changed = Changed::No;
    for (const Block* block : known_->dominators().order()) {
      for (Instruction& access : *block) {
        if (access.op() == Op::Load && access.has(Flag::Private))
          changed |= forward(access);
        else if (access.op() == Op::Store && access.has(Flag::Private))
          changed |= dropIfRedundant(access);
      }
    }
    return changed;
  }

private:
  /// A variable at a fixed place is as cheap to read as a copy of it, and the copy must be made
  /// and kept. Only a nearby value is likely to be in a register still.
  [[nodiscard]] bool pays(const Instruction& load, const ContentSearch& search) const {
    const Value* first = search.providers.front().value();
    const auto isFirst = [&](const Provider& other) { return other.value() == first; };
    if (first->isConstant() && std::ranges::all_of(search.providers, isFirst))
      return true;
    const SplitAddress& address = aliases_.split(load.pointer());
    const bool isDirect = address.terms.empty() && address.base != nullptr &&
                          (address.base->is<Global>() || match(address.base, Op::Alloca));
    const auto leadsStraightHere = [&](const Provider& each) {
      return each.access->next()->op() == Op::Jump &&
             each.access->next()->blocks()[0] == load.block();
    };
    if (isDirect)
      return !search.crossesCall && (search.providers.size() == 1 ||
                                     std::ranges::all_of(search.providers, leadsStraightHere));
    return !(search.crossesCall && isRecursive_);
  }

  Changed forward(Instruction& load) {
    ContentSearch search(aliases_, known_->dominators(), load);
    if (!search.run())
      return Changed::No;
    // Round a loop, the load finds itself, which adds no new value.
    std::erase_if(search.providers, [&](const Provider& other) { return other.access == &load; });
    if (search.providers.empty() || !pays(load, search))
      return Changed::No;
    Value* value = nullptr;
    if (search.isLocal) {
      value = extract(search.providers.front(), load.type());
    } else {
      SsaUpdater updater(load.type(), load.name());
      for (const Provider& provider : search.providers)
        updater.define(provider.access->block(), extract(provider, load.type()));
      value = updater.atStart(load.block());
    }
    if (value == &load)
      return Changed::No;
    load.replaceWith(value);
    context_->count("loads forwarded");
    return Changed::Yes;
  }

  Changed dropIfRedundant(Instruction& store) {
    ContentSearch search(aliases_, known_->dominators(), store);
    Value* stored = store.storedValue();
    const auto holdsIt = [&](const Provider& provider) {
      return provider.value() == stored && provider.access->op() != Op::MemSet;
    };
    if (!search.run() || !std::ranges::all_of(search.providers, holdsIt))
      return Changed::No;
    store.erase();
    context_->count("stores of unchanged values removed");
    return Changed::Yes;
  }

  std::shared_ptr<FunctionAnalyses> known_;
  Aliases aliases_;
  bool isRecursive_;
  PassContext* context_;
};

} // namespace

Changed forwardLoads(Module& module, PassContext& context) {
  const ProgramFacts& facts = context.analyses.factsOf(module);
  auto changed = Changed::No;
  for (Function* function : module.definedFunctions())
    changed |= Forwarder(*function, facts, context).run();
  return changed;
}

} // namespace brisk
