/// Chooses how each access reaches memory. From cheapest to dearest: a fixed place; a byte index
/// from one; a byte index from a pointer; the low byte of a wide index, with its high byte added
/// to the pointer; and a pointer worked out in full.
#include "backend/split/splitter.h"

#include "backend/conventions.h"
#include "backend/prepare/locals.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace brisk::codegen {

namespace {

bool usersAre(const Value& value, auto&& predicate) {
  return std::ranges::all_of(value.uses(), [&](const Use& use) {
    return predicate(*use.user->template as<Instruction>(), use.index);
  });
}

/// Whether the value only ever indexes, so that folding it into addresses leaves it dead.
bool onlyIndexes(const Value& value) {
  return usersAre(value, [](const Instruction& user, unsigned) {
    return user.op() == Op::Gep || (user.op() == Op::ZExt && onlyIndexes(user));
  });
}

/// Whether it is the next value of the phi that it starts from. One made in an earlier block may
/// get there by way of other phis, as an interpreter's does through its cases.
bool stepsCursor(const Instruction& gep, const Block* here) {
  const Instruction* phi = match(gep.operand(0), Op::Phi);
  const auto isHandedOn = [](const Use& use) { return match(use.user, Op::Phi) != nullptr; };
  return phi != nullptr && (std::ranges::contains(phi->operands(), &gep) ||
                            (gep.block() != here && std::ranges::any_of(gep.uses(), isHandedOn)));
}

/// Whether it is a cursor that reaches one byte and then takes a stride, as down a column of the
/// screen. The addition leaves its low byte in a register, where it can serve as the index.
bool stridesOverBytes(const Value& pointer, const Block* here) {
  const auto isStride = [&](const Instruction& user) {
    return user.op() == Op::Gep && stepsCursor(user, here) &&
           std::abs(offsetOf(user).constant) != 1 &&
           usersAre(user, [](const Instruction& next, unsigned) {
             return next.op() == Op::Phi || isComparison(next.op());
           });
  };
  const auto isUsedToStride = [&](const Use& use) {
    return isStride(*use.user->as<Instruction>());
  };
  return match(&pointer, Op::Phi) != nullptr &&
         std::ranges::any_of(pointer.uses(), isUsedToStride) &&
         usersAre(pointer, [&](const Instruction& user, unsigned index) {
           if (index == 0 && isAccess(user))
             return byteCount(user.accessType()) == 1;
           return user.op() != Op::Gep || isStride(user);
         });
}

/// The `x` of a lone `0 - x` that nothing else needs, or null.
const Value* negatedIndexOf(std::span<const ScaledIndex> terms) {
  const Instruction* negation =
      terms.size() == 1 && terms[0].scale == 1 ? match(terms[0].index, Op::Sub) : nullptr;
  const Number* zero = negation != nullptr ? negation->operand(0)->as<Number>() : nullptr;
  return zero != nullptr && zero->isZero() && negation->hasOneUse() && negation->type().bits() == 16
             ? negation->operand(1)
             : nullptr;
}

std::int64_t roundDown(std::int64_t value, std::int64_t step) {
  return value - ((value % step) + step) % step;
}

} // namespace

/// A local that another activation could reach, or overwrite, lives on the C stack.
void Splitter::placeLocals() {
  for (const Instruction& local : *source_.entry())
    if (local.op() == Op::Alloca && local.has(Flag::OnStack)) {
      stackLocals_[&local] = 0;
      stackFrameSize_ = local.elementType().size();
    }
  for (const Argument* argument : source_.arguments())
    if (staysInPlace(*argument))
      inPlace_.insert({homingStoreOf(*argument), homingStoreOf(*argument)->pointer()});
  for (const Instruction& local : *source_.entry()) {
    if (local.op() != Op::Alloca || local.isUnused() || local.has(Flag::OnStack) ||
        inPlace_.contains(&local))
      continue;
    const auto size = static_cast<unsigned>(std::max<std::uint64_t>(local.elementType().size(), 1));
    if (plan_.isRecursive || plan_.region == Region::Reentrant || isStacked()) {
      stackLocals_[&local] = stackFrame_.firstLocal() + stackFrameSize_;
      stackFrameSize_ += size;
    } else {
      staticLocals_[&local] =
          program_.addSlot(frame_, {SymbolKind::Object, local.name(), size}, false);
    }
  }
  if (framesArguments())
    inPlace_.insert_range(storesIntoFrame(source_, stackFrameSize_));
}

std::optional<SymbolOffset> Splitter::staticAddress(const Value* pointer) {
  if (const auto global = asGlobalOffset(pointer))
    return SymbolOffset{program_.symbols.of(*global->global), global->offset};
  if (const auto* fixed = pointer->as<Number>())
    return SymbolOffset{SymbolId::None, static_cast<int>(fixed->toUnsigned())};
  const auto* instruction = pointer->as<Instruction>();
  if (instruction == nullptr)
    return std::nullopt;
  if (staticLocals_[instruction] != SymbolId::None)
    return SymbolOffset{staticLocals_[instruction]};
  if (const auto offset = offsets_.find(instruction);
      offset != offsets_.end() && offset->second.terms.empty())
    if (const auto base = staticAddress(instruction->operand(0)))
      return *base + offset->second.constant;
  return std::nullopt;
}

Bytes Splitter::addressBytes(SymbolOffset address) {
  return {function_.symbolByte(address, AddressPart::Low),
          function_.symbolByte(address, AddressPart::High)};
}

Bytes Splitter::gepValue(const Instruction& gep) {
  const AddressOffset layout = offsetOf(gep);
  Offset& offset = offsets_[&gep];
  offset.constant = static_cast<std::int16_t>(layout.constant);
  for (ScaledIndex term : layout.terms) {
    term = peelConstant(term, offset.constant);
    offset.terms.push_back(term);
    Bytes index = bytes(term.index);
    index.resize(2, 0);
    const unsigned shift = std::countr_zero(static_cast<std::uint64_t>(term.scale));
    offset.low =
        builder_.add(offset.low, shiftWord(builder_, Op::Shl, {index[0]}, shift)[0], 0).value;
    offset.whole = addWords(builder_, offset.whole, shiftWord(builder_, Op::Shl, index, shift));
  }

  // Constants along a chain cost one addition between them, and none from a static base.
  const Value* base = gep.operand(0);
  int constant = offset.constant;
  std::vector<const Offset*> terms{&offset};
  for (const Instruction* inner = match(base, Op::Gep);
       inner != nullptr && inner->hasOneUse() && inner->block() == gep.block();
       inner = match(base, Op::Gep)) {
    constant += offsets_.at(inner).constant;
    terms.push_back(&offsets_.at(inner));
    base = inner->operand(0);
  }
  Bytes sum;
  if (const auto address = staticAddress(base))
    sum = addressBytes(*address + constant);
  else
    sum = addWords(builder_, bytes(base), bytesOf(constant, 2));
  for (const Offset* term : terms) {
    const Value* negated = negatedIndexOf(term->terms);
    sum = negated != nullptr ? subtractWords(builder_, sum, bytes(negated))
                             : addWords(builder_, sum, term->whole);
  }
  return sum;
}

/// The index that is left may be a byte, which then stands for its zero extension.
ScaledIndex Splitter::peelConstant(ScaledIndex term, int& constant) const {
  const Instruction* extension = match(term.index, Op::ZExt);
  const Instruction* sum =
      match(extension != nullptr ? extension->operand(0) : term.index, Op::Add);
  const Number* addend = sum != nullptr ? sum->operand(1)->as<Number>() : nullptr;
  if (addend == nullptr || !onlyIndexes(*sum))
    return term;
  std::int64_t amount = addend->toSigned();
  if (extension != nullptr) {
    const Range range = rangeHere(sum->operand(0));
    if (range.bits() != 8)
      return term;
    if (range.unsignedMax() + addend->toUnsigned() <= 255)
      amount = static_cast<std::int64_t>(addend->toUnsigned());
    else if (range.unsignedMin() + addend->toUnsigned() > 255)
      amount = static_cast<std::int64_t>(addend->toUnsigned()) - 256;
    else
      return term;
  }
  constant = static_cast<std::int16_t>(constant + amount * term.scale);
  return {sum->operand(0), term.scale};
}

bool Splitter::isHoisted(const Instruction& instruction) const {
  const Loop* loop = loops_.loopOf(current_);
  return loop != nullptr && !loop->contains(instruction.block());
}

/// The first takes the pointer as it is, and each later one looks through one more getelementptr.
std::vector<Splitter::Reach> Splitter::reachesOf(const Value* pointer, unsigned size) {
  std::vector<Reach> reaches{{pointer}};
  while (const Instruction* gep = match(reaches.back().base, Op::Gep)) {
    Reach reach = reaches.back();
    const Offset& offset = offsets_.at(gep);
    const bool hasStaticBase = staticAddress(gep->operand(0)).has_value();
    // What was worked out before the loop should not be worked out again inside it.
    if (staticAddress(gep) ||
        (isHoisted(*gep) && (!reach.offsets.empty() || (!offset.terms.empty() && !hasStaticBase))))
      break;
    // Going through a cursor's old value would keep that alive beside the new one.
    if (reach.offsets.empty() && reach.constant >= 0 && reach.constant + size <= 256 &&
        stepsCursor(*gep, current_))
      break;
    std::int64_t least = 0;
    std::int64_t most = 0;
    for (const ScaledIndex& term : offset.terms) {
      const Range range = rangeHere(term.index);
      const bool isByte = range.bits() == 8;
      least += term.scale * (isByte ? std::int64_t(range.unsignedMin()) : range.signedMin());
      most += term.scale * (isByte ? std::int64_t(range.unsignedMax()) : range.signedMax());
      reach.step = std::gcd(reach.step, term.scale << std::countr_one(range.knownZeros() & 255));
    }
    if (gep->has(Flag::Inside) && !offset.terms.empty()) {
      const bool staysInside = reach.offsets.empty() && reach.constant == 0;
      const auto limit =
          static_cast<std::int64_t>(gep->elementType().size() - (staysInside ? size : 0));
      const bool isExact = least >= INT16_MIN && most <= INT16_MAX;
      least = std::max<std::int64_t>(isExact ? least : INT16_MIN, -offset.constant);
      most = std::min<std::int64_t>(isExact ? most : UINT16_MAX, limit - offset.constant);
    }
    reach.base = gep->operand(0);
    reach.constant = static_cast<std::int16_t>(reach.constant + offset.constant);
    reach.least += least;
    reach.most += most;
    if (!offset.terms.empty())
      reach.offsets.push_back(&offset);
    reaches.push_back(std::move(reach));
  }

  // An access stays inside its object.
  Reach& deepest = reaches.back();
  const auto address = staticAddress(deepest.base);
  if (address && address->symbol != SymbolId::None && !deepest.offsets.empty())
    if (const std::int64_t extent = program_.symbols[address->symbol].size; extent != 0) {
      const int start = address->offset + deepest.constant;
      const bool isExact =
          deepest.least >= INT16_MIN && deepest.most <= INT16_MAX && extent - start <= INT16_MAX;
      const std::int64_t step = std::gcd(deepest.step, 65536);
      const std::int64_t least = -roundDown(start, step);
      const std::int64_t most = roundDown(extent - start - size, step);
      deepest.least = isExact ? std::max(deepest.least, least) : least;
      deepest.most = isExact ? std::min(deepest.most, most) : most;
    }
  return reaches;
}

NodeId Splitter::lowSum(const Reach& reach) {
  NodeId sum = 0;
  for (const Offset* offset : reach.offsets)
    sum = builder_.add(sum, offset->low, 0).value;
  return sum;
}

std::optional<Splitter::Operand> Splitter::byteIndexed(const Reach& reach, unsigned size,
                                                       bool isShared) {
  if (const auto address = staticAddress(reach.base)) {
    const SymbolOffset start = *address + reach.constant;
    if (reach.offsets.empty())
      return Operand{Addressing::Direct, start};
    if (reach.most - reach.least > 255)
      return std::nullopt;
    // Indexing from an earlier page makes stray reads there, which hardware may notice; and in
    // sim65 an address below zero does not wrap.
    const bool straysOut = start.symbol == SymbolId::None
                               ? isShared && start.offset >> 8 != (start.offset + reach.least) >> 8
                               : start.offset < 0 && program_.symbols.isZeroPage(start);
    const int shift = reach.least < 0 || reach.most > 255 || straysOut ? reach.least : 0;
    return Operand{Addressing::Indexed, start + shift,
                   builder_.add(lowSum(reach), -shift & 255, 0).value};
  }

  const std::optional<int> local =
      reach.base->is<Instruction>() ? stackLocals_[reach.base] : std::nullopt;
  const int constant = reach.constant + (local ? *local + static_cast<int>(pushedBytes_) : 0);
  if (reach.least + constant < 0 || reach.most + constant + size > 256)
    return std::nullopt;
  if (local)
    return Operand{Addressing::Through, program_.stackPointer(), lowSum(reach), constant};
  if (reach.offsets.empty() && reach.base->type().addressSpace() == AddressSpace::ZeroPage)
    return Operand{Addressing::Indexed, {SymbolId::None, constant}, bytes(reach.base)[0]};
  return Operand{Addressing::Indirect, {}, lowSum(reach), constant, bytes(reach.base)};
}

/// Puts the low byte of the offset in Y, so that only its high byte needs adding, with no carry.
std::optional<Splitter::Operand> Splitter::pageIndexed(const Reach& outer, const Reach& inner,
                                                       unsigned size, bool isShared) {
  const auto* gep = outer.base->as<Instruction>();
  if (!outer.offsets.empty() || isHoisted(*gep) ||
      !isOnlyAccessed(*gep, [](const Instruction&) { return true; }))
    return std::nullopt;
  const auto needsWholePointer = [](const Use& use) {
    return match(use.user, Op::Gep) != nullptr &&
           offsetOf(*use.user->as<Instruction>()).constant >= 2;
  };
  if (std::ranges::any_of(gep->uses(), needsWholePointer))
    return std::nullopt;
  const auto address = staticAddress(inner.base);
  Bytes index = inner.offsets.empty() ? bytesOf(inner.constant, 2) : inner.offsets[0]->whole;
  int bias = 0;
  if (inner.offsets.empty()) {
    if (index[0] + size > 256)
      return std::nullopt;
  } else {
    bias = !address ? inner.constant : gep->hasOneUse() ? 0 : outer.constant;
    if (bias < 0 || bias + size > std::min<std::int64_t>(inner.step & -inner.step, 2))
      return std::nullopt;
  }
  // Stepping back starts from below the bytes accessed, with the risks that `byteIndexed` names.
  const bool mayStepBack =
      inner.least + (address ? 0 : inner.constant) < 0 ||
      (address && address->symbol != SymbolId::None && program_.symbols.isZeroPage(*address));
  if (mayStepBack && (isShared || program_.pointsIntoZeroPage))
    return std::nullopt;

  Bytes pointer = address ? addressBytes(*address + (inner.constant - bias)) : bytes(inner.base);
  const NodeId firstNew = function_.nodeCount();
  pointer[1] = builder_.add(pointer[1], index[1], 0).value;
  // Going forward from a true address, an access cannot pass the end of memory.
  const bool goesForward =
      inner.least >= 0 && inner.constant + (address ? address->offset - bias : 0) >= 0;
  if (Node& sum = function_[pointer[1]];
      goesForward && pointer[1] >= firstNew && sum.op == ByteOp::Add)
    sum.knownCarry = 0;
  return Operand{Addressing::Indirect, {}, index[0], bias, pointer};
}

Splitter::Operand Splitter::operandOf(const Instruction& access) {
  const unsigned size = byteCount(access.accessType());
  const bool isShared = !access.has(Flag::Private);
  const std::vector<Reach> reaches = reachesOf(access.pointer(), size);
  for (std::size_t depth = reaches.size(); depth-- > 0;) {
    const Reach& reach = reaches[depth];
    // With several members to reach, one pointer beats an addition for each.
    const bool isWorthAPointer = !reach.offsets.empty() && std::abs(reach.constant) > 2 &&
                                 !staticAddress(reach.base) && reaches[depth - 1].offsets.empty() &&
                                 reaches[depth - 1].base->uses().size() > 2;
    if (isWorthAPointer)
      continue;
    if (auto operand = byteIndexed(reach, size, isShared))
      return *operand;
    if (depth > 0)
      if (auto operand = pageIndexed(reaches[depth - 1], reach, size, isShared))
        return *operand;
  }
  return {Addressing::Indirect, {}, 0, 0, bytes(access.pointer())};
}

NodeId Splitter::access(const Operand& operand, unsigned byte, std::optional<NodeId> stored) {
  Node node{.op = stored ? ByteOp::Store : ByteOp::Load,
            .addressing = operand.addressing,
            .location = operand.location};
  if (stored)
    node.operands.push_back(*stored);
  if (operand.addressing == Addressing::Direct || operand.addressing == Addressing::Indexed) {
    node.location = operand.location + static_cast<int>(byte);
    if (operand.addressing == Addressing::Indexed && isNumber(operand.index)) {
      node.addressing = Addressing::Direct;
      node.location = node.location + static_cast<int>(operand.index);
    } else if (operand.addressing == Addressing::Indexed) {
      node.operands.push_back(operand.index);
    }
  } else {
    node.operands.push_back(builder_.add(operand.index, (operand.bias + byte) & 255, 0).value);
    node.operands.append_range(operand.pointer);
  }
  return builder_.append(std::move(node));
}

void Splitter::noteVariableAccess(const Instruction& instruction, unsigned byte, NodeId node) {
  if (!isStacked() || !isUnaddressed(*instruction.pointer()))
    return;
  FrameContents& contents = stackFrame_.contents;
  auto& accesses = instruction.op() == Op::Load ? contents.loads : contents.stores;
  accesses[stackLocals_[instruction.pointer()].value() + byte].push_back(node);
}

/// A word that a call leaves in A and X goes to the frame by one of cc65's routines.
bool Splitter::storeResultInVariable(const Instruction& store, const Bytes& value) {
  if (!isStacked() || !isUnaddressed(*store.pointer()) || program_.level == Level::O3 ||
      value.size() != 2 || function_[value[0]].reg != A || function_[value[1]].reg != X)
    return false;
  const unsigned depth = stackLocals_[store.pointer()].value() + pushedBytes_;
  if (depth + value.size() > pageSize)
    return false;
  const NodeId call = stack_.call("staxysp", {value[0], value[1], depth}, cpu::a | cpu::x);
  for (const unsigned byte : {0, 1})
    noteVariableAccess(store, byte, call);
  return true;
}

Bytes Splitter::splitAccess(const Instruction& instruction) {
  const bool isStore = instruction.op() == Op::Store;
  const Bytes stored = isStore ? bytes(instruction.storedValue()) : Bytes{};
  if (isStore && storeResultInVariable(instruction, stored))
    return {};
  Operand operand = operandOf(instruction);
  // Indexing from the start of a page crosses none, so it makes no stray read.
  if (operand.addressing == Addressing::Indirect && operand.index == 0 && operand.bias == 0 &&
      stridesOverBytes(*instruction.pointer(), current_))
    std::swap(operand.index, operand.pointer[0]);
  Bytes loaded;
  for (unsigned byte = 0; byte < byteCount(instruction.accessType()); ++byte) {
    const NodeId id = isStore ? access(operand, byte, stored[byte]) : access(operand, byte);
    Node& node = function_[id];
    node.isProgramAccess = true;
    node.isShared = !instruction.has(Flag::Private);
    // Only what the program itself defines is sure not to be hardware.
    const bool isMemory =
        node.location.symbol != SymbolId::None && program_.symbols[node.location.symbol].size != 0;
    node.allowsModify = !node.isShared || isMemory || instruction.has(Flag::Increment);
    noteVariableAccess(instruction, byte, id);
    if (!isStore)
      loaded.push_back(id);
  }
  return loaded;
}

} // namespace brisk::codegen
