#include "backend/bytes/byte_builder.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

unsigned evaluateLogic(ByteOp op, unsigned a, unsigned b) {
  if (op == ByteOp::And)
    return a & b;
  return op == ByteOp::Or ? a | b : a ^ b;
}

ByteFacts withBits(unsigned possibleBits) {
  const auto bits = static_cast<std::uint8_t>(possibleBits);
  return {0, bits, bits};
}

} // namespace

NodeId ByteBuilder::logic(ByteOp op, NodeId a, NodeId b) {
  if (a < b)
    std::swap(a, b);
  if (isNumber(a))
    return evaluateLogic(op, a, b);
  if (a == b)
    return op == ByteOp::Xor ? 0 : a;
  const unsigned bits = facts(a).possibleBits;
  if (isNumber(b)) {
    if (op == ByteOp::And ? (bits & ~b) == 0 : b == 0)
      return a;
    if (op == ByteOp::Or && (bits & ~b) == 0)
      return b;
    if (const Node& inner = function[a]; inner.op == op && isNumber(inner.operands[1]))
      return logic(op, inner.operands[0], evaluateLogic(op, inner.operands[1], b));
  }
  if (op != ByteOp::And)
    return make(op, {a, b}, withBits(bits | facts(b).possibleBits));
  const ByteFacts smaller = ByteFacts::between(0, std::min(facts(a).max, facts(b).max));
  return make(op, {a, b}, withBits(bits & facts(b).possibleBits).narrowedBy(smaller));
}

WithCarry ByteBuilder::add(NodeId a, NodeId b, NodeId carry) {
  if (function[a].isImmediate() != function[b].isImmediate() ? function[a].isImmediate() : a < b)
    std::swap(a, b);
  if (isNumber(b) && carry == 1)
    return b == 255 ? WithCarry{a, 1} : add(a, b + 1, 0);
  if (b == 0 && (carry == 0 || a == 0))
    return {carry == 0 ? a : carry, 0};
  if (carry == 0) {
    for (const auto& [bit, other] : {std::pair(a, b), std::pair(b, a)})
      if (function[bit].op == ByteOp::Carry && function[bit].block == block)
        return add(other, 0, bit);
    if (!isNumber(b) && (facts(a).possibleBits & facts(b).possibleBits) == 0)
      return {logic(ByteOp::Or, a, b), 0};
  }
  if (isNumber(a) && isNumber(b) && !isNumber(carry) && a + b == 255)
    return {make(ByteOp::Add, {a, b, carry}, {}), carry};
  if (a == b && !function[a].isImmediate())
    return rotateLeft(a, carry);
  return makeWithCarry(ByteOp::Add, {a, b, carry}, facts(a).min + facts(b).min + facts(carry).min,
                       facts(a).max + facts(b).max + facts(carry).max);
}

WithCarry ByteBuilder::subtract(NodeId a, NodeId b, NodeId carry) {
  // `sbc` is `adc` of the complement, so constants need only one form.
  if (isNumber(b))
    return add(a, 255 - b, carry);
  if (a == b)
    return add(0, 255, carry);
  if (isNumber(a) && a != 0 && carry == 0)
    return subtract(a - 1, b, 1);
  if (a == 255 && carry == 1)
    return {logic(ByteOp::Xor, b, 255), 1};
  return makeWithCarry(ByteOp::Subtract, {a, b, carry},
                       facts(a).min + 255 - facts(b).max + facts(carry).min,
                       facts(a).max + 255 - facts(b).min + facts(carry).max);
}

WithCarry ByteBuilder::rotateLeft(NodeId a, NodeId carry) {
  if (a == 0)
    return {carry, 0};
  const WithCarry result =
      makeWithCarry(ByteOp::RotateLeft, {a, carry}, 2 * facts(a).min + facts(carry).min,
                    2 * facts(a).max + facts(carry).max);
  if (!isNumber(result.value))
    function[result.value].facts =
        facts(result.value).narrowedBy(withBits(facts(a).possibleBits << 1 | facts(carry).max));
  return result;
}

WithCarry ByteBuilder::rotateRight(NodeId a, NodeId carry) {
  const auto shifted = [](unsigned value, unsigned bit) { return value >> 1 | bit << 7; };
  if (isNumber(a) && isNumber(carry))
    return {shifted(a, carry), a & 1};
  if (facts(a).max == 1 && carry == 0)
    return {0, a};
  const ByteFacts result =
      ByteFacts::between(shifted(facts(a).min, facts(carry).min),
                         shifted(facts(a).max, facts(carry).max))
          .narrowedBy(withBits(shifted(facts(a).possibleBits, facts(carry).max)));
  const bool isEven = (facts(a).possibleBits & 1) == 0;
  const NodeId knownCarry = isNumber(a) || isEven ? facts(a).possibleBits & 1 : noNode;
  return attachCarry(append({.op = ByteOp::RotateRight, .operands = {a, carry}, .facts = result}),
                     knownCarry);
}

NodeId ByteBuilder::stepIfZero(ByteOp op, NodeId a, NodeId test) {
  if (facts(test).min > 0)
    return a;
  if (test == 0)
    return add(a, op == ByteOp::IncrementIfZero ? 1 : 255, 0).value;
  return make(op, {a, test}, {});
}

NodeId ByteBuilder::signFill(NodeId a) {
  if (facts(a).max < 128 || facts(a).min >= 128)
    return facts(a).max < 128 ? 0 : 255;
  return function[a].op == ByteOp::SignFill ? a : make(ByteOp::SignFill, {a}, {});
}

WithCarry ByteBuilder::compute(ByteOp op, std::span<const NodeId> operands) {
  switch (op) {
  case ByteOp::And:
  case ByteOp::Or:
  case ByteOp::Xor: return {logic(op, operands[0], operands[1]), noNode};
  case ByteOp::Add: return add(operands[0], operands[1], operands[2]);
  case ByteOp::Subtract: return subtract(operands[0], operands[1], operands[2]);
  case ByteOp::RotateLeft: return rotateLeft(operands[0], operands[1]);
  case ByteOp::RotateRight: return rotateRight(operands[0], operands[1]);
  case ByteOp::IncrementIfZero:
  case ByteOp::DecrementIfZero: return {stepIfZero(op, operands[0], operands[1]), noNode};
  case ByteOp::SignFill: return {signFill(operands[0]), noNode};
  default: return {make(op, {operands.begin(), operands.end()}, {}), noNode};
  }
}

void ByteBuilder::jump(BlockId target) { terminate(ByteOp::Jump, {}, std::array{Way{target, 1}}); }

void ByteBuilder::compare(NodeId a, NodeId b, Way less, Way equal, Way greater) {
  if (function[a].isImmediate() && !function[b].isImmediate())
    return compare(b, a, greater, equal, less);
  if (a == b)
    return jump(equal.block);
  const ByteFacts left = facts(a);
  const ByteFacts right = facts(b);
  const bool canBeLess = left.min < right.max;
  const bool canBeGreater = left.max > right.min;
  if (left.max < right.min || left.min > right.max)
    return jump(canBeLess ? less.block : greater.block);
  // With one side ruled out, what is left is a test of equality.
  if (!canBeLess)
    less = {canBeGreater ? greater.block : equal.block, 0};
  if (!canBeGreater)
    greater = {less.block, 0};

  if (less.block == equal.block && equal.block != greater.block) {
    // "At most" takes two branches, and "below" only one.
    const Way atMost{less.block, less.chance + equal.chance};
    const Way rest{greater.block, greater.chance / 2};
    if (isNumber(b))
      return compare(a, b + 1, atMost, rest, rest);
    return terminate(ByteOp::Compare, {b, a}, std::array{greater, Way{less.block, 0}, atMost});
  }
  if (b == 128 && equal.block == greater.block)
    return branchOnSign(a, less, {equal.block, equal.chance + greater.chance});
  if (b == 1 && equal.block == greater.block && less.block != equal.block)
    return compare(a, 0, {equal.block, 0}, less, {equal.block, equal.chance + greater.chance});
  if (const Node& mask = function[a]; b == 0 && mask.op == ByteOp::And && mask.operands[1] == 128)
    return branchOnSign(mask.operands[0], equal, greater);
  if (b <= 1 && function[a].op == ByteOp::Carry && function[a].block == block)
    return terminate(ByteOp::IfCarry, {a},
                     b == 0 ? std::array{equal, greater} : std::array{less, equal});
  terminate(ByteOp::Compare, {a, b}, std::array{less, equal, greater});
}

void ByteBuilder::branchOnSign(NodeId a, Way clear, Way set) {
  if (facts(a).max < 128 || facts(a).min >= 128)
    return jump(facts(a).max < 128 ? clear.block : set.block);
  if (function[a].op == ByteOp::SignFill)
    return branchOnSign(function[a].operands[0], clear, set);
  terminate(ByteOp::IfSign, {a}, std::array{clear, set});
}

void ByteBuilder::branchOnBit(NodeId bit, Way clear, Way set) {
  compare(bit, 0, {set.block, 0}, clear, set);
}

void ByteBuilder::terminate(ByteOp op, std::vector<NodeId> operands, std::span<const Way> ways) {
  const auto differs = [&](const Way& way) { return way.block != ways[0].block; };
  if (ways.size() > 1 && std::ranges::none_of(ways, differs))
    return jump(ways[0].block);
  append({.op = op, .operands = std::move(operands)});
  double total = 0;
  for (const Way& way : ways)
    total += way.chance;
  for (const Way& way : ways)
    function.addEdge(block, way.block,
                     total > 0 ? way.chance / total : 1.0 / static_cast<double>(ways.size()));
}

NodeId ByteBuilder::append(Node node) {
  node.block = block;
  node.origin = origin;
  const NodeId id = function.add(std::move(node));
  function.blocks[block].nodes.push_back(id);
  return id;
}

NodeId ByteBuilder::make(ByteOp op, std::vector<NodeId> operands, ByteFacts facts) {
  if (facts.min == facts.max)
    return facts.min;
  return append({.op = op, .operands = std::move(operands), .facts = facts});
}

/// `least` and `most` bound the nine-bit result.
WithCarry ByteBuilder::makeWithCarry(ByteOp op, std::vector<NodeId> operands, unsigned least,
                                     unsigned most) {
  if (least >> 8 != most >> 8)
    return attachCarry(make(op, std::move(operands), {}), noNode);
  return attachCarry(make(op, std::move(operands), ByteFacts::between(least & 255, most & 255)),
                     least >> 8);
}

WithCarry ByteBuilder::attachCarry(NodeId value, NodeId knownCarry) {
  if (knownCarry == noNode)
    return {value, make(ByteOp::Carry, {value}, ByteFacts::between(0, 1))};
  if (!isNumber(value))
    function[value].knownCarry = knownCarry;
  return {value, knownCarry};
}

} // namespace brisk::codegen
