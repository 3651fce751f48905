#include "backend/split/splitter.h"

#include "backend/conventions.h"

namespace brisk::codegen {

namespace {

/// What a value's range says about one of its bytes.
ByteFacts factsOf(const Range& range, unsigned byte) {
  if (range.bits() > 64)
    return {};
  const unsigned shift = 8 * byte;
  const auto possible = static_cast<std::uint8_t>(~range.knownZeros() >> shift);
  const auto certain = static_cast<std::uint8_t>(range.knownOnes() >> shift);
  const ByteFacts facts{certain, possible, possible};
  const std::uint64_t least = range.unsignedMin() >> shift;
  const std::uint64_t most = range.unsignedMax() >> shift;
  return least >> 8 == most >> 8 ? facts.narrowedBy(ByteFacts::between(least & 255, most & 255))
                                 : facts;
}

} // namespace

Splitter::Splitter(Program& program, const Function& source, ByteFunction& function)
    : program_(program), source_(source), plan_(program.plan[&source]),
      frame_(*program.functions[&source].frame), function_(function), builder_(function),
      stack_(builder_, program), stackFrame_(builder_, program, source),
      analyses_(program.analyses.of(source)), dominators_(analyses_->dominators()),
      loops_(analyses_->loops()), frequencies_(analyses_->frequencies()),
      ranges_(analyses_->ranges()) {}

void Splitter::run() {
  // Even what the estimate calls dead should prefer fast code where size is equal.
  const double calls = std::max(program_.callCounts[&source_], 0.01);
  for (const Block* block : dominators_.order()) {
    blocks_[block] = function_.addBlock(calls * frequencies_.of(block), block->name);
    sourceBlocks_.push_back(block);
  }
  current_ = source_.entry();
  placeLocals();
  receiveArguments();
  for (const Block* block : dominators_.order())
    splitBlock(*block);
  fillPhis();
}

void Splitter::splitBlock(const Block& block) {
  current_ = &block;
  builder_.block = blocks_[&block];
  std::set<const Value*> sinceLastCall;
  for (const Instruction& instruction : block) {
    if (instruction.op() == Op::Call)
      planEarlyPushes(instruction, std::exchange(sinceLastCall, {}));
    else if (instruction.op() != Op::Phi)
      sinceLastCall.insert(&instruction);
  }
  for (const Instruction& instruction : block) {
    pushEarlierArguments(instruction);
    builder_.origin = &instruction;
    if (instruction.isTerminator()) {
      for (const Block* successor : block.successors())
        for (const Instruction* phi : successor->phis())
          phiInputs_[{phi->id(), block.id()}] = bytes(phi->incoming(&block));
      splitTerminator(instruction);
      sourceBlocks_.resize(function_.blocks.size(), &block);
    } else if (instruction.op() != Op::Alloca && !inPlace_.contains(&instruction)) {
      const NodeId firstNew = function_.nodeCount();
      define(instruction, compute(instruction), firstNew);
      if (becomesJump(instruction))
        return builder_.terminate(ByteOp::Unreachable, {});
    }
  }
}

void Splitter::fillPhis() {
  for (const Block* block : dominators_.order()) {
    const ByteBlock& split = function_.blocks[blocks_[block]];
    for (const NodeId id : split.phis) {
      Node& phi = function_[id];
      for (const BlockId predecessor : split.predecessors)
        phi.operands.push_back(
            phiInputs_.at({phi.origin->id(), sourceBlocks_[predecessor]->id()})[phi.byteIndex]);
    }
  }
}

Bytes Splitter::bytes(const Value* value) {
  const unsigned size = byteCount(value->type());
  if (const auto* number = value->as<Number>())
    return bytesOf(number->value(), size);
  // Any choice will do, and this one lets every operation assume that bits are bits.
  if (value->is<Undefined>())
    return bytesOf(0, size);
  if (const auto address = staticAddress(value))
    return addressBytes(*address);
  if (const std::optional<int> offset = stackLocals_[value])
    return addWords(builder_, stack_.pointer(), bytesOf(*offset + pushedBytes_, 2));
  return values_[value];
}

Bytes Splitter::signExtended(const Value* value, unsigned size) {
  Bytes parts = bytes(value);
  if (const unsigned spare = value->type().bits() % 8; spare != 0) {
    const NodeId sign = 1U << (spare - 1);
    parts.back() =
        builder_.subtract(builder_.logic(ByteOp::Xor, parts.back(), sign), sign, 1).value;
  }
  if (parts.size() < size)
    parts.resize(size, builder_.signFill(parts.back()));
  return parts;
}

Bytes Splitter::compute(const Instruction& instruction) {
  const unsigned size = byteCount(instruction.type());
  const auto operand = [&](unsigned index) { return bytes(instruction.operand(index)); };
  const auto combine = [&](ByteOp op) {
    const Bytes left = operand(0);
    return combineWords(builder_, op, left, operand(1));
  };
  if (isComparison(instruction.op()))
    return {comparisonValue(instruction)};

  if (std::optional<Bytes> shifted = shiftInCarry(instruction))
    return *shifted;
  if (std::optional<Bytes> sum = addWithCarryIn(instruction))
    return *sum;

  switch (instruction.op()) {
  case Op::Add:
  case Op::Sub:
  case Op::PtrDiff: return addOrSubtract(instruction);
  case Op::And: return combine(ByteOp::And);
  case Op::Or: return combine(ByteOp::Or);
  case Op::Xor: return combine(ByteOp::Xor);
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    if (const NodeId count = operand(1)[0]; isNumber(count)) {
      const bool isSigned = instruction.op() == Op::AShr;
      return shiftWord(builder_, instruction.op(),
                       isSigned ? signExtended(instruction.operand(0), size) : operand(0), count);
    }
    break;
  case Op::SExt: return signExtended(instruction.operand(0), size);
  case Op::Trunc:
  case Op::ZExt:
  case Op::PtrToInt:
  case Op::IntToPtr:
  case Op::Bitcast: {
    Bytes parts = operand(0);
    parts.resize(size, 0);
    return parts;
  }
  case Op::Phi: {
    Bytes parts;
    for (unsigned index = 0; index < size; ++index)
      parts.push_back(function_.add({.op = ByteOp::Phi,
                                     .block = builder_.block,
                                     .origin = &instruction,
                                     .byteIndex = index}));
    function_.blocks[builder_.block].phis.append_range(parts);
    return parts;
  }
  case Op::Gep: return gepValue(instruction);
  case Op::VarArgs:
    return plan_.setsJump ? findLastNamedParameter(stackFrameSize_) : lastNamedParameter_;
  case Op::Load:
  case Op::Store: return splitAccess(instruction);
  case Op::Call: return splitCall(instruction);
  default: break;
  }
  throw InternalError(fmt::format("'{}' reached byte splitting", nameOf(instruction.op())));
}

/// `x << 1 | bit` is a rotation, where the bit comes from the carry.
std::optional<Bytes> Splitter::shiftInCarry(const Instruction& instruction) {
  if (instruction.op() != Op::Or && instruction.op() != Op::Add)
    return std::nullopt;
  for (const unsigned side : {0, 1}) {
    const Instruction* shift = match(instruction.operand(side), Op::Shl);
    if (shift == nullptr || !shift->hasOneUse() || bytes(shift->operand(1))[0] != 1)
      continue;
    const Bytes bit = bytes(instruction.operand(1 - side));
    if (function_[bit[0]].op != ByteOp::Carry || std::ranges::count(bit, 0) + 1 != std::ssize(bit))
      continue;
    Bytes word = bytes(shift->operand(0));
    stepLeft(builder_, word, bit[0]);
    return word;
  }
  return std::nullopt;
}

/// In `a + b + bit`, in any order, the bit can go in as the carry. For one byte that is no quicker.
std::optional<Bytes> Splitter::addWithCarryIn(const Instruction& instruction) {
  if (instruction.op() != Op::Add || instruction.type().bits() <= 8 ||
      instruction.type().bits() > 32)
    return std::nullopt;
  for (const unsigned side : {0, 1}) {
    const Instruction* inner = match(instruction.operand(side), Op::Add);
    if (inner == nullptr || !inner->hasOneUse() || inner->block() != current_)
      continue;
    std::vector<const Value*> addends{inner->operand(0), inner->operand(1),
                                      instruction.operand(1 - side)};
    const auto bit = std::ranges::find_if(
        addends, [&](const Value* addend) { return rangeHere(addend).unsignedMax() <= 1; });
    if (bit == addends.end())
      continue;
    const NodeId carry = bytes(*bit)[0];
    addends.erase(bit);
    const Bytes left = bytes(addends[0]);
    return addWords(builder_, left, bytes(addends[1]), carry);
  }
  return std::nullopt;
}

Bytes Splitter::addOrSubtract(const Instruction& instruction) {
  const bool adds = instruction.op() == Op::Add;
  const Bytes a = bytes(instruction.operand(0));
  const Bytes b = bytes(instruction.operand(1));
  const NodeId firstNew = function_.nodeCount();
  Bytes result = adds ? addWords(builder_, a, b) : subtractWords(builder_, a, b);

  // Knowing the last carry saves the next `clc` or `sec`.
  Node& top = function_[result.back()];
  const unsigned bits = instruction.type().bits();
  if (result.back() < firstNew || bits > 32 || bits % 8 != 0 ||
      (top.op != ByteOp::Add && top.op != ByteOp::Subtract) || top.knownCarry != noNode)
    return result;
  const Range left = rangeHere(instruction.operand(0));
  const Range right = rangeHere(instruction.operand(1));
  if (adds && (left.unsignedMax() + right.unsignedMax()) >> bits == 0)
    top.knownCarry = 0;
  else if (adds ? (left.unsignedMin() + right.unsignedMin()) >> bits != 0
                : left.unsignedMin() >= right.unsignedMax())
    top.knownCarry = 1;
  return result;
}

NodeId Splitter::comparisonValue(const Instruction& comparison) {
  const Ordering ordering = orderingOf(comparison);
  const bool isInverted = ordering.isInverted;
  if (ordering.kind == Ordering::Below)
    return isInverted ? isAtLeast(builder_, ordering.a, ordering.b)
                      : isAbove(builder_, ordering.b, ordering.a);
  if (ordering.kind == Ordering::Negative)
    return builder_.logic(ByteOp::Xor, builder_.rotateLeft(ordering.a[0], 0).carry,
                          isInverted ? 1 : 0);
  const NodeId differs = difference(builder_, ordering.a, ordering.b);
  if (function_[differs].facts.max <= 1)
    return isInverted ? differs : builder_.logic(ByteOp::Xor, differs, 1);
  return isInverted ? isAtLeast(builder_, {differs}, {1}) : isAtLeast(builder_, {0}, {differs});
}

/// Nodes from `firstNew` on were made for this value alone, so its range is theirs.
void Splitter::define(const Value& value, Bytes parts, NodeId firstNew) {
  if (parts.empty())
    return;
  if (const unsigned spare = value.type().bits() % 8; spare != 0) {
    const NodeId mask = (1U << spare) - 1;
    if (Node& top = function_[parts.back()]; parts.back() >= firstNew && !top.isPure())
      top.facts = top.facts.narrowedBy(ByteFacts::between(0, mask));
    parts.back() = builder_.logic(ByteOp::And, parts.back(), mask);
  }
  const Range range = ranges_.of(&value);
  for (unsigned index = 0; index < parts.size(); ++index) {
    const ByteFacts facts = value.type().isFloat() ? ByteFacts{} : factsOf(range, index);
    if (Node& node = function_[parts[index]]; parts[index] >= firstNew && !node.isImmediate()) {
      node.facts = node.facts.narrowedBy(facts);
      node.named = &value;
      node.byteIndex = index;
    }
    if (facts.min == facts.max)
      parts[index] = facts.min;
  }
  values_[&value] = std::move(parts);
}

} // namespace brisk::codegen
