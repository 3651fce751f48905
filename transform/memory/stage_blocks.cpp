/// A loop that works hard on a few bytes behind a pointer runs on a copy at a fixed address
/// instead. `(zp),Y` becomes absolute addressing, in callees too once they are specialised, and
/// unrolling then turns the bytes into scalars.
#include "analysis/attributes/calls/effects.h"
#include "analysis/extents.h"
#include "analysis/function_analyses.h"
#include "ir/address.h"
#include "transform/memory/passes.h"
#include "transform/utils/data.h"
#include "transform/utils/profile.h"

#include <algorithm>
#include <set>

namespace brisk {

namespace {

constexpr std::int64_t largestStaged = 64;
constexpr double cyclesToCopyByte = 15;
constexpr long bytesOfCopyLoop = 12;
/// For each byte accessed, against `(zp),Y`.
constexpr double cyclesSavedWhenFixed = 4;
constexpr double cyclesSavedWhenIndexed = 3;

struct Staging {
  const Loop* loop;
  Value* root;
  Extent extent;
  Variable* buffer = nullptr;
};

/// The pointers from outside the loop that it uses, without their constant offsets.
std::vector<Value*> pointersEntering(const Loop& loop) {
  std::vector<Value*> roots;
  for (const Block* block : loop.blocks()) {
    for (const Instruction& instruction : *block) {
      for (Value* root : instruction.operands()) {
        if (!root->type().isPointer() || root->isConstant() || !loop.isInvariant(root))
          continue;
        while (match(root, Op::Gep) != nullptr && offsetOf(*root->as<Instruction>()).terms.empty())
          root = root->as<Instruction>()->operand(0);
        if (!root->isConstant() && !std::ranges::contains(roots, root))
          roots.push_back(root);
      }
    }
  }
  return roots;
}

/// Other passes do better with a pointer to one place, or to an element of an array of structs.
bool isWorthStaging(const facts::Pointees& pointees) {
  const auto& targets = pointees.targets;
  return !pointees.mayBeOutside && !targets.empty() &&
         (targets.size() > 1 || !targets[0].offsets.isSingle()) &&
         std::ranges::none_of(targets, [](const facts::Pointee& target) {
           const Value* object = target.object->value;
           return object->is<Function>() || (object->is<Variable>() && !target.object->isOnePeriod);
         });
}

class Stager {
public:
  Stager(Module& module, PassContext& context)
      : module_(module), context_(context), facts_(context.analyses.factsOf(module)),
        extents_(facts_, context.analyses) {}

  Changed run() {
    for (const Function* function : facts_.bottomUp()) {
      const std::size_t first = stagings_.size();
      if (!facts_.isRecursive(*function) && !facts_.contexts(*function).interrupt)
        plan(*function);
      // Some of a recursive function's callees are still to come, but they stage nothing.
      std::set<Variable*> used = facts_.isRecursive(*function)
                                     ? std::set<Variable*>(buffers_.begin(), buffers_.end())
                                     : buffersUsedBy(function->blocks());
      for (std::size_t index = first; index < stagings_.size(); ++index)
        used.insert(stagings_[index].buffer);
      buffersUsed_[function] = std::move(used);
    }
    for (const Staging& staging : stagings_)
      apply(staging);
    return stagings_.empty() ? Changed::No : Changed::Yes;
  }

private:
  /// At most one block is staged in each nest of loops, as far out as can be.
  void plan(const Function& function) {
    std::vector<const Loop*> pending;
    for (const Loop& loop : context_.analyses.of(function)->loops().all())
      if (loop.parent() == nullptr)
        pending.push_back(&loop);
    while (!pending.empty()) {
      const Loop& loop = *pending.back();
      pending.pop_back();
      if (std::ranges::none_of(pointersEntering(loop),
                               [&](Value* root) { return tryToStage(loop, root); }))
        pending.append_range(loop.children());
    }
  }

  bool tryToStage(const Loop& loop, Value* root) {
    const facts::Pointees pointees = facts_.pointees(root);
    if (!isWorthStaging(pointees) || entryOf(loop) == nullptr)
      return false;
    const std::optional<Extent> extent = extents_.within(loop, root);
    if (!extent || extent->possible != extent->certain || extent->possible.size() == 0 ||
        extent->possible.size() > largestStaged || !pays(loop, *extent))
      return false;
    Staging staging{&loop, root, *extent};
    const auto isConstant = [](const facts::Pointee& each) { return each.object->isConstant(); };
    if ((extent->isWritten && std::ranges::any_of(pointees.targets, isConstant)) ||
        !isOnlyWayIn(staging))
      return false;
    staging.buffer = bufferFor(loop, extent->possible.size());
    stagings_.push_back(std::move(staging));
    return true;
  }

  /// The one block from which the loop is entered, or null.
  static Block* entryOf(const Loop& loop) {
    std::vector<Block*> outside;
    std::ranges::copy_if(loop.header()->predecessors(), std::back_inserter(outside),
                         [&](const Block* from) { return !loop.contains(from); });
    return outside.size() == 1 ? outside[0] : nullptr;
  }

  bool pays(const Loop& loop, const Extent& extent) {
    const long copies = extent.isWritten ? 2 : 1;
    const double copying = cyclesToCopyByte * static_cast<double>(copies * extent.possible.size());
    const double saved = cyclesSavedWhenFixed * extent.fixedAccesses +
                         cyclesSavedWhenIndexed * extent.indexedAccesses;
    if (saved < copying)
      return false;
    if (!profile_)
      profile_.emplace(module_, context_);
    return (saved - copying) * profile_->runsOf(entryOf(loop)) >
           profile_->leastYield() * static_cast<double>(copies * bytesOfCopyLoop);
  }

  /// Whether nothing else in the loop writes the block's objects, or reads what the loop writes.
  bool isOnlyWayIn(const Staging& staging) {
    const facts::Pointees pointees = facts_.pointees(staging.root);
    const auto clashes = [&](const Instruction& user, const facts::Region& region, bool writes) {
      if (!writes && !staging.extent.isWritten)
        return false;
      return facts_.touches(region, pointees) ||
             std::ranges::any_of(region.arguments.members(), [&](unsigned index) {
               return isOtherWayIn(staging, user, index + 1);
             });
    };
    for (const Block* block : staging.loop->blocks()) {
      for (const Instruction& user : *block) {
        const Function* callee = user.directCallee();
        if (user.op() == Op::Call) {
          const bool isSeenInto = callee != nullptr && callee->isDefined() &&
                                  !callee->has(Trait::Assembly) &&
                                  !callee->valueType().isVariadic();
          const facts::Effects& effects =
              isSeenInto ? facts_.effects(*callee) : facts_.effects(user);
          if (clashes(user, effects.reads, false) || clashes(user, effects.writes, true))
            return false;
        } else if (!facts::accessesOf(user).empty()) {
          const bool matters = user.op() != Op::Load || staging.extent.isWritten;
          if ((matters && isOtherWayIn(staging, user, 0)) ||
              (user.op() == Op::MemCopy && isOtherWayIn(staging, user, 1)))
            return false;
        }
      }
    }
    return true;
  }

  [[nodiscard]] bool isOtherWayIn(const Staging& staging, const Instruction& user,
                                  unsigned operand) const {
    const auto isThis = [&](Use use) { return use.user == &user && use.index == operand; };
    return std::ranges::none_of(staging.extent.ends, isThis) &&
           facts_.mayShareObject(user.operand(operand), staging.root) &&
           !facts_.areKeptApart(user.operand(operand), staging.root);
  }

  std::set<Variable*> buffersUsedBy(const std::vector<Block*>& blocks) {
    std::set<Variable*> used;
    if (buffers_.empty())
      return used;
    for (const Block* block : blocks)
      for (const Instruction& call : *block)
        if (call.op() == Op::Call)
          for (const Function* callee : facts_.entered(call))
            used.insert(buffersUsed_[callee].begin(), buffersUsed_[callee].end());
    return used;
  }

  /// Loops that never run at once share a buffer, and so can share their specialised callees.
  Variable* bufferFor(const Loop& loop, std::uint64_t size) {
    const std::set<Variable*> busy = buffersUsedBy(loop.blocks());
    for (Variable* buffer : buffers_)
      if (buffer->valueType().size() == size && !busy.contains(buffer))
        return buffer;
    TypeGraph& types = module_.context().types;
    return buffers_.emplace_back(
        addStorage(module_, "staged", types.array(types.integer(8), size)));
  }

  void apply(const Staging& staging) {
    const Loop& loop = *staging.loop;
    context_.count("blocks staged");
    context_.diagnostics.remark(locationOf(loop),
                                "this loop works on a copy of {} bytes at a fixed address",
                                staging.extent.possible.size());
    const ByteSpan span = staging.extent.possible;
    for (const Block* block : loop.blocks()) {
      for (Instruction& user : *block) {
        for (unsigned index = 0; index < user.operandCount(); ++index) {
          Value* pointer = user.operand(index);
          if (const auto offset =
                  loop.isInvariant(pointer) ? offsetFrom(staging.root, pointer) : std::nullopt)
            user.setOperand(index, staging.buffer->at(static_cast<int>(*offset - span.begin)));
        }
      }
    }
    const auto copyOn = [&](Edge edge, bool isOutwards) {
      Builder builder(*edge.from->splitEdgeTo(*edge.to)->last());
      Value* home = builder.offset(staging.root, builder.integer(16, span.begin));
      builder
          .memCopy(isOutwards ? home : staging.buffer, isOutwards ? staging.buffer : home,
                   builder.integer(16, span.size()))
          ->set(Flag::Private);
    };
    if (staging.extent.isWritten)
      for (const Edge exit : loop.exits())
        copyOn(exit, true);
    copyOn({entryOf(loop), loop.header()}, false);
  }

  static std::optional<std::int64_t> offsetFrom(const Value* root, const Value* pointer) {
    std::int64_t offset = 0;
    for (; pointer != root; pointer = pointer->as<Instruction>()->operand(0)) {
      const Instruction* gep = match(pointer, Op::Gep);
      if (gep == nullptr || !offsetOf(*gep).terms.empty())
        return std::nullopt;
      offset += offsetOf(*gep).constant;
    }
    return static_cast<std::int16_t>(offset);
  }

  Module& module_;
  PassContext& context_;
  const ProgramFacts& facts_;
  Extents extents_;
  std::optional<Profile> profile_;
  std::vector<Staging> stagings_;
  std::vector<Variable*> buffers_;
  SideTable<Global, std::set<Variable*>> buffersUsed_; ///< By each function and all that it calls.
};

} // namespace

Changed stageBlocks(Module& module, PassContext& context) { return Stager(module, context).run(); }

} // namespace brisk
