#include "backend/bytes/words.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

/// The carry into byte `count` of a - b.
NodeId subtractLowBytes(ByteBuilder& builder, const Bytes& a, const Bytes& b, std::size_t count,
                        NodeId carry = 1) {
  for (std::size_t index = 0; index < count; ++index)
    carry = builder.subtract(a[index], b[index], carry).carry;
  return carry;
}

void stepRight(ByteBuilder& builder, Bytes& a, bool isSigned) {
  // Bytes that only repeat the sign stay as they are.
  std::size_t size = a.size();
  while (isSigned && size > 1 && builder.function[a[size - 1]].op == ByteOp::SignFill &&
         (a[size - 1] == a[size - 2] || builder.function[a[size - 1]].operands[0] == a[size - 2]))
    --size;
  NodeId carry = isSigned ? builder.subtract(a[size - 1], 128, 1).carry : 0;
  for (std::size_t index = size; index-- > 0;) {
    const WithCarry step = builder.rotateRight(a[index], carry);
    a[index] = step.value;
    carry = step.carry;
  }
}

/// Takes a lone byte's bits round through the carry, the short way, and masks off the rest.
NodeId rotateAround(ByteBuilder& builder, NodeId byte, Op shift, unsigned count) {
  WithCarry step{byte, 0};
  for (unsigned turn = count; turn < 9; ++turn)
    step = shift == Op::Shl ? builder.rotateRight(step.value, step.carry)
                            : builder.rotateLeft(step.value, step.carry);
  return builder.logic(ByteOp::And, step.value,
                       (shift == Op::Shl ? 255 << count : 255 >> count) & 255);
}

/// `count` is below 8.
void shiftBits(ByteBuilder& builder, Op shift, Bytes& a, unsigned count) {
  const auto isUsed = [](NodeId byte) { return byte != 0; };
  const bool isLone =
      a.size() == 1 || (shift == Op::LShr && std::none_of(a.begin() + 1, a.end(), isUsed));
  if (isLone && count == 6 && shift != Op::AShr) {
    a[0] = rotateAround(builder, a[0], shift, count);
  } else if (count <= (isLone ? 6U : 4U)) {
    for (unsigned step = 0; step < count; ++step)
      if (shift == Op::Shl)
        stepLeft(builder, a);
      else
        stepRight(builder, a, shift == Op::AShr);
  } else if (shift == Op::Shl) {
    // Moving a byte is free, so go a byte too far and come back.
    a.insert(a.begin(), 0);
    for (unsigned step = count; step < 8; ++step)
      stepRight(builder, a, false);
    a.pop_back();
  } else {
    a.push_back(shift == Op::AShr ? builder.signFill(a.back()) : 0);
    const NodeId fill = a.back();
    for (unsigned step = count; step < 8; ++step)
      stepLeft(builder, a);
    if (count == 7 && shift == Op::AShr)
      a.back() = fill;
    a.erase(a.begin());
  }
}

} // namespace

void stepLeft(ByteBuilder& builder, Bytes& a, NodeId carry) {
  for (NodeId& byte : a) {
    const WithCarry step = builder.rotateLeft(byte, carry);
    byte = step.value;
    carry = step.carry;
  }
}

Bytes bytesOf(const mpz_class& value, unsigned size) {
  Bytes bytes;
  for (unsigned index = 0; index < size; ++index)
    bytes.push_back(wrapUnsigned(value >> (8 * index), 8).get_ui());
  return bytes;
}

Bytes addWords(ByteBuilder& builder, const Bytes& a, const Bytes& b, NodeId carry) {
  if (carry == 0 && a.size() == 2 && b == Bytes{1, 0}) {
    const NodeId low = builder.add(a[0], 1, 0).value;
    if (builder.function[a[0]].facts.max == 255 && !builder.function[a[1]].isImmediate())
      return {low, builder.stepIfZero(ByteOp::IncrementIfZero, a[1], low)};
  }
  if (carry == 0 && a.size() == 2 && b == Bytes{255, 255} &&
      !builder.function[a[1]].isImmediate()) {
    const NodeId high = builder.stepIfZero(ByteOp::DecrementIfZero, a[1], a[0]);
    return {builder.add(a[0], 255, 0).value, high};
  }
  Bytes sum;
  for (std::size_t index = 0; index < a.size(); ++index) {
    const WithCarry step = builder.add(a[index], b[index], carry);
    sum.push_back(step.value);
    carry = step.carry;
  }
  return sum;
}

Bytes subtractWords(ByteBuilder& builder, const Bytes& a, const Bytes& b) {
  if (b == Bytes{1, 0})
    return addWords(builder, a, {255, 255});
  Bytes result;
  NodeId carry = 1;
  for (std::size_t index = 0; index < a.size(); ++index) {
    const WithCarry step = builder.subtract(a[index], b[index], carry);
    result.push_back(step.value);
    carry = step.carry;
  }
  return result;
}

Bytes combineWords(ByteBuilder& builder, ByteOp op, const Bytes& a, const Bytes& b) {
  Bytes result;
  for (std::size_t index = 0; index < a.size(); ++index)
    result.push_back(builder.logic(op, a[index], b[index]));
  return result;
}

Bytes shiftWord(ByteBuilder& builder, Op shift, Bytes a, unsigned count) {
  const std::size_t size = a.size();
  const std::size_t whole = std::min<std::size_t>(count / 8, size);
  const NodeId fill = shift == Op::AShr ? builder.signFill(a.back()) : 0;
  if (shift == Op::Shl)
    a.resize(size - whole);
  else
    a.erase(a.begin(), a.begin() + whole);
  if (!a.empty())
    shiftBits(builder, shift, a, count % 8);
  a.insert(shift == Op::Shl ? a.begin() : a.end(), whole, fill);
  return a;
}

NodeId isAtLeast(ByteBuilder& builder, const Bytes& a, const Bytes& b) {
  return subtractLowBytes(builder, a, b, a.size());
}

NodeId isAbove(ByteBuilder& builder, const Bytes& a, const Bytes& b) {
  return subtractLowBytes(builder, a, b, a.size(), 0);
}

NodeId difference(ByteBuilder& builder, const Bytes& a, const Bytes& b) {
  NodeId any = 0;
  for (const NodeId byte : combineWords(builder, ByteOp::Xor, a, b))
    any = builder.logic(ByteOp::Or, any, byte);
  return any;
}

NodeId signedLess(ByteBuilder& builder, const Bytes& a, const Bytes& b) {
  const NodeId carry = subtractLowBytes(builder, a, b, a.size() - 1);
  return builder.compute(ByteOp::SignedLess, std::array{a.back(), b.back(), carry}).value;
}

Bytes biased(ByteBuilder& builder, Bytes a) {
  a.back() = builder.logic(ByteOp::Xor, a.back(), 128);
  return a;
}

} // namespace brisk::codegen
