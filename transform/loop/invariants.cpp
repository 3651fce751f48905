/// Takes out of a loop what need not be in it: invariant work, choices between invariants, and the
/// traffic to a private variable.
#include "analysis/alias.h"
#include "transform/loop/expander.h"
#include "transform/loop/passes.h"
#include "transform/loop/regroup.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace brisk {

namespace {

using namespace loop;

constexpr std::size_t mostAccessesCompared = 400;
constexpr double leastRunsPerEntry = 1.2;     ///< Of an instruction that is worth moving.
constexpr std::size_t mostBlocksOfChoice = 6; ///< On the ways to a phi that is moved.
constexpr long cyclesToChoose = 6, cyclesToTestFlag = 3;
constexpr Cost copyOfByte{5, 7}; ///< Between a variable and zero page.

bool isScalarLocal(const Value* pointer) {
  const Instruction* local = match(pointer, Op::Alloca);
  return local != nullptr && local->elementType().isScalar();
}

class Invariants {
public:
  Invariants(Nest& nest, const Loop& loop, const ProgramFacts& facts)
      : nest_(nest), loop_(loop), aliases_(facts, &nest.ranges()),
        entry_(*loop.preheader()->terminator()), instructions_(instructionsOf(loop)) {
    for (Instruction* instruction : instructions_)
      if (classOf(instruction->op()) == OpClass::Memory)
        memory_.push_back(instruction);
  }

  Changed hoist() {
    for (Instruction* instruction : instructions_)
      isMovable_[instruction] = isMovable(*instruction) ? 1 : 0;
    for (Instruction* instruction : instructions_)
      if (!instruction->isErased() && isMovable_[instruction] != 0 && isWorthMoving(*instruction))
        move(*instruction);
    if (!hasSavedWork_)
      return Changed::No;
    nest_.did(loop_, "loops with invariants hoisted",
              "work that never changes is done before this loop");
    return Changed::Yes;
  }

  /// A call would have the variable's copy saved and restored around it, which gains nothing.
  Changed promote() {
    if (containsCall(loop_) || memory_.size() > mostAccessesCompared)
      return Changed::No;
    std::vector<std::vector<Instruction*>> variables;
    for (const Instruction* store : memory_) {
      if (store->op() != Op::Store || isPromoted_[store] != 0 || !hasFixedAddress(*store) ||
          isScalarLocal(store->pointer()))
        continue;
      const std::vector<Instruction*> accesses = accessesLike(*store);
      for (const Instruction* access : accesses)
        isPromoted_[access] = 1;
      if (!accesses.empty() && isWorthPromoting(accesses))
        variables.push_back(accesses);
    }
    for (const std::vector<Instruction*>& accesses : variables)
      keepInLocal(accesses);
    return variables.empty() ? Changed::No : Changed::Yes;
  }

private:
  bool isInvariant(const Value* value) const {
    return loop_.isInvariant(value) || isMovable_[value] != 0;
  }

  /// Constant offsets stay beside their accesses, since they cost nothing there.
  bool hasFixedAddress(const Instruction& access) const {
    const SplitAddress address = splitAddress(access.pointer());
    return loop_.isInvariant(address.base) &&
           std::ranges::all_of(address.terms, [&](const ScaledIndex& term) {
             return loop_.isInvariant(term.index);
           });
  }

  /// Whether entering the loop is enough to reach the instruction.
  bool isCertain(const Instruction& instruction) const {
    const auto comesAfter = [&](const Block* block) {
      return nest_.dominators().dominates(instruction.block(), block);
    };
    return comesAfter(loop_.latch()) &&
           std::ranges::all_of(loop_.exits(), [&](Edge exit) { return comesAfter(exit.from); });
  }

  /// Whether the access is harmless before the loop, even if the loop would not have made it.
  /// Ranges are left out: those of a value that was itself moved hold only where it came from.
  bool isSafeEarly(const Instruction& access) {
    if (isCertain(access))
      return true;
    const SplitAddress address = splitAddress(access.pointer());
    const auto size = sizeOfObject(address.base);
    if (!size)
      return isReadBefore(address);
    if (!unassisted_)
      unassisted_.emplace(nest_.dominators(), nest_.loops());
    scev::Expr offset = unassisted_->constant(16, address.constant);
    for (const ScaledIndex& term : address.terms) {
      const Instruction* extension = match(term.index, Op::ZExt);
      Value* index = extension != nullptr ? extension->operand(0) : term.index;
      if (!loop_.isInvariant(index))
        return false;
      offset =
          offset + unassisted_->resize(unassisted_->of(index, entry_.block()), 16) * term.scale;
    }
    return unassisted_->bounds(offset, entry_.block()).read(16).high + access.accessType().size() <=
           *size;
  }

  /// The last index that keeps a read inside its array, if a byte is all that picks the element.
  std::optional<std::int64_t> lastIndexOf(const Instruction& load) const {
    const SplitAddress address = splitAddress(load.pointer());
    const auto size = sizeOfObject(address.base);
    const bool isByByte = address.terms.size() == 1 && address.terms[0].scale > 0 &&
                          match(address.terms[0].index, Op::ZExt) != nullptr &&
                          match(address.terms[0].index, Op::ZExt)->operand(0)->type().bits() == 8;
    const std::int64_t room = size.value_or(0) - address.constant - load.accessType().size();
    if (!isByByte || address.constant < 0 || room < 0 || nest_.context.level == Level::Oz)
      return std::nullopt;
    return std::min<std::int64_t>(room / address.terms[0].scale, 255);
  }

  /// The loop may guard a read, as in `y > 0 && map[y - 1][x]`. Before it, an index that is out of
  /// range reads the first element instead.
  void keepInArray(Instruction& load, std::int64_t last) {
    const SplitAddress address = splitAddress(load.pointer());
    Builder builder(entry_);
    Value* index = match(address.terms[0].index, Op::ZExt)->operand(0);
    index = builder.select(builder.binaryWith(Op::ULe, index, last), index, builder.integer(8, 0));
    Value* offset = builder.binaryWith(Op::Mul, builder.resize(index, 16), address.terms[0].scale);
    load.setOperand(
        0, builder.offset(address.base, builder.binaryWith(Op::Add, offset, address.constant)));
  }

  /// A pointer to a struct that has been followed once is good for all of the struct.
  bool isReadBefore(const SplitAddress& address) const {
    const Type pointee = address.base->type().pointee();
    if (!address.terms.empty() || address.base->isConstant() || address.constant < 0 ||
        !pointee.isStruct() || !pointee.isSized() ||
        address.constant >= static_cast<std::int64_t>(pointee.size()))
      return false;
    const auto follows = [&](Use use) {
      const auto* access = use.user->as<Instruction>();
      return isAccessThrough(use) &&
             (loop_.isInvariant(access)
                  ? nest_.dominators().dominates(access->block(), entry_.block())
                  : isCertain(*access));
    };
    return std::ranges::any_of(address.base->uses(), [&](Use use) {
      return follows(use) || (match(use.user, Op::Gep) != nullptr &&
                              std::ranges::any_of(use.user->uses(), follows));
    });
  }

  /// Whether branches on invariants alone decide how `join` is reached from its dominator.
  bool isDecidedEarly(const Block& join) const {
    std::vector<const Block*> ways{nest_.dominators().parent(&join)};
    for (std::size_t next = 0; next < ways.size(); ++next) {
      const Instruction& end = *ways[next]->terminator();
      if (ways.size() > mostBlocksOfChoice || !loop_.contains(ways[next]) ||
          (end.op() != Op::Jump && (end.op() != Op::Branch || !isInvariant(end.operand(0)))))
        return false;
      for (const Block* target : end.blocks())
        if (target != &join && !std::ranges::contains(ways, target))
          ways.push_back(target);
    }
    // Each block must come after all that lead to it, or there is a cycle among them.
    const auto place = [&](const Block* block) { return std::ranges::find(ways, block); };
    const auto isEnteredInOrder = [&](const Block* block) {
      return std::ranges::all_of(block->predecessors(),
                                 [&](const Block* from) { return place(from) < place(block); });
    };
    const auto leadsBack = [&](const Block* block) {
      return std::ranges::contains(block->successors(), ways[0]);
    };
    return isEnteredInOrder(&join) &&
           std::ranges::all_of(ways | std::views::drop(1), isEnteredInOrder) &&
           std::ranges::none_of(ways, leadsBack);
  }

  bool isMovable(const Instruction& instruction) {
    if (!std::ranges::all_of(instruction.operands(),
                             [&](Value* each) { return isInvariant(each); }))
      return false;
    if (instruction.op() == Op::Phi)
      return isDecidedEarly(*instruction.block());
    if (isPure(instruction.op()))
      return true;
    return instruction.op() == Op::Load && instruction.has(Flag::Private) &&
           memory_.size() <= mostAccessesCompared &&
           (isSafeEarly(instruction) || lastIndexOf(instruction)) &&
           std::ranges::none_of(memory_, [&](const Instruction* other) {
             return aliases_.mayWrite(*other, instruction);
           });
  }

  /// Whether knowing that the value is invariant lets later passes count, index or unswitch.
  bool steersLoop(const Value& value, unsigned depth = 3) const {
    const auto isSteered = [&](Use use) {
      const auto* user = use.user->as<Instruction>();
      if (!loop_.contains(user->block()))
        return false;
      if (!user->isTerminator())
        return user->op() == Op::Gep || (isPure(user->op()) && steersLoop(*user, depth - 1));
      return user->op() == Op::Switch || isInvariant(&value) ||
             std::ranges::any_of(user->blocks(), [&](Block* to) { return !loop_.contains(to); });
    };
    return depth != 0 && std::ranges::any_of(value.uses(), isSteered);
  }

  /// What is moved is kept in zero page, and costs three cycles a byte to read from there.
  bool isWorthMoving(const Instruction& instruction) {
    const long bytes = (instruction.type().bits() + 7) / 8;
    const double entries = nest_.runs(entry_.block());
    // Bytes are compared as fast as a flag is tested.
    const bool isFlag = instruction.type().bits() == 1;
    const bool isWideTest =
        isComparison(instruction.op()) && instruction.operand(0)->type().bits() > 8;
    if ((isFlag && !isWideTest) || nest_.runs(instruction.block()) < entries * leastRunsPerEntry)
      return false;
    long saved = costOf(instruction).cycles;
    if (instruction.op() == Op::Gep) {
      // An index that fits a register is better than a pointer made from it.
      const SplitAddress address = splitAddress(const_cast<Instruction*>(&instruction));
      if (address.terms.empty() || (hasStaticBase(address) && isIndexedByByte(address)))
        return false;
    } else if (instruction.op() == Op::Load) {
      const SplitAddress address = splitAddress(instruction.pointer());
      if (steersLoop(instruction) && nest_.context.level != Level::Oz)
        return true;
      saved = (hasStaticBase(address) && address.terms.empty() ? 1 : 4) * bytes;
    } else if (instruction.op() == Op::Phi) {
      saved += cyclesToChoose * bytes;
    } else if (bytes == 1) {
      saved -= isFlag ? cyclesToTestFlag : 1;
    }
    // Wider arithmetic leaves its result in memory wherever it is done.
    const Cost keeping = instruction.op() == Op::Load ? copyOfByte * bytes
                         : bytes == 1                 ? copyOfByte
                                                      : Cost{};
    return saved > 0 && saved * nest_.runs(instruction.block()) >
                            nest_.weigh(keeping, entry_.block()) + saved * entries;
  }

  static bool isIndexedByByte(const SplitAddress& address) {
    return fitsInPage(address.base) || (address.terms.size() == 1 && address.terms[0].scale == 1 &&
                                        match(address.terms[0].index, Op::ZExt) != nullptr);
  }

  /// Makes an operand available before the loop.
  Value* early(const Instruction& user, unsigned index) {
    if (auto* needed = user.operand(index)->as<Instruction>())
      move(*needed);
    return user.operand(index);
  }

  /// What the phi will receive once `block` is reached, worked out before the loop.
  Value* choose(const Instruction& phi, const Block& block) {
    const Instruction& end = *block.terminator();
    std::vector<Value*> outcomes;
    for (const Block* next : end.blocks())
      outcomes.push_back(next == phi.block() ? phi.incoming(&block) : choose(phi, *next));
    if (outcomes.front() == outcomes.back())
      return outcomes.front();
    Value* condition = early(end, 0);
    return Builder(entry_).select(condition, outcomes[0], outcomes[1]);
  }

  void move(Instruction& instruction) {
    if (loop_.isInvariant(&instruction))
      return;
    for (unsigned index = 0; index < instruction.operandCount(); ++index)
      early(instruction, index);
    if (instruction.op() == Op::Phi) {
      instruction.replaceWith(choose(instruction, *nest_.dominators().parent(instruction.block())));
      hasSavedWork_ = true;
      return;
    }
    if (instruction.op() == Op::Load && !isSafeEarly(instruction))
      if (const auto last = lastIndexOf(instruction))
        keepInArray(instruction, *last);
    if (!isCertain(instruction)) {
      instruction.setBounds(std::nullopt);
      instruction.set(Flag::Inside, false);
    }
    instruction.moveBefore(entry_);
    hasSavedWork_ = hasSavedWork_ || costOf(instruction).cycles > 0;
  }

  /// Every access to the bytes that `store` writes, or none if any of them cannot be rewritten.
  std::vector<Instruction*> accessesLike(const Instruction& store) {
    std::vector<Instruction*> accesses;
    for (Instruction* other : memory_) {
      if (!aliases_.mayRead(*other, store) && !aliases_.mayWrite(*other, store))
        continue;
      if (!isAccess(*other) || !other->has(Flag::Private) || !hasFixedAddress(*other) ||
          !other->accessType().agreesWith(store.accessType()) ||
          aliases_.distance(store.pointer(), other->pointer()) != 0)
        return {};
      accesses.push_back(other);
    }
    // A pointer that is only read may lead to ROM, where a write can switch banks.
    const bool isVariable = sizeOfObject(splitAddress(store.pointer()).base).has_value();
    const auto isSafe = [&](const Instruction* access) {
      return isVariable ? isSafeEarly(*access) : access->op() == Op::Store && isCertain(*access);
    };
    return std::ranges::any_of(accesses, isSafe) ? accesses : std::vector<Instruction*>{};
  }

  bool isWorthPromoting(const std::vector<Instruction*>& accesses) {
    const SplitAddress address = splitAddress(accesses[0]->pointer());
    const long bytes = accesses[0]->accessType().size();
    const Cost each = hasStaticBase(address) && address.terms.empty() ? Cost{1, 2} : Cost{2, 5};
    double gain = -nest_.weigh(copyOfByte * bytes, entry_.block());
    for (const Edge exit : loop_.exits())
      gain -= nest_.weigh(copyOfByte * bytes, exit.to);
    for (const Instruction* access : accesses)
      gain += nest_.weigh(each * bytes, access->block());
    return gain > 0;
  }

  /// The local becomes SSA values when the function is next cleaned up.
  void keepInLocal(const std::vector<Instruction*>& accesses) {
    Value* home = accesses[0]->pointer();
    const Type type = accesses[0]->accessType();
    if (auto* address = home->as<Instruction>())
      move(*address);
    Instruction* local = Builder(entry_).local(type);
    const auto copy = [&](Instruction& position, Value* to, Value* from) {
      Builder builder(position);
      Instruction* load = builder.load(type, from);
      load->set(Flag::Private);
      builder.store(to, load)->set(Flag::Private);
    };
    copy(entry_, local, home);
    for (const Edge exit : loop_.exits())
      copy(*exit.to->firstNonPhi(), home, local);
    for (Instruction* access : accesses)
      access->setOperand(0, local);
    const std::string& name = splitAddress(home).base->name();
    nest_.did(loop_, "variables kept out of memory",
              fmt::format("{} is kept out of memory during this loop",
                          name.empty() ? "a variable" : "'" + name + "'"));
  }

  Nest& nest_;
  const Loop& loop_;
  Aliases aliases_;
  Instruction& entry_;
  std::vector<Instruction*> instructions_;
  std::vector<Instruction*> memory_; ///< The accesses and calls.
  SideTable<Value, char> isMovable_, isPromoted_;
  std::optional<scev::Evolution> unassisted_;
  bool hasSavedWork_ = false;
};

} // namespace

Changed hoistInvariants(Module& module, PassContext& context) {
  const ProgramFacts& facts = context.analyses.factsOf(module);
  auto changed = Changed::No;
  for (Function* function : module.definedFunctions()) {
    changed |= visitLoops(*function, context, Order::OuterFirst, [&](Nest& nest, const Loop& loop) {
      Changed moved = Invariants(nest, loop, facts).hoist();
      if (context.level != Level::Oz)
        moved |= regroupSums(nest, loop);
      return moved;
    });
    changed |= visitLoops(*function, context, Order::OuterFirst, [&](Nest& nest, const Loop& loop) {
      return Invariants(nest, loop, facts).promote();
    });
  }
  return changed;
}

} // namespace brisk
