/// Arithmetic on values of several bytes, low byte first.
#pragma once

#include "backend/bytes/byte_builder.h"
#include "ir/opcode.h"

namespace brisk::codegen {

using Bytes = std::vector<NodeId>;

Bytes bytesOf(const mpz_class& value, unsigned size);
Bytes addWords(ByteBuilder& builder, const Bytes& a, const Bytes& b, NodeId carry = 0);
Bytes subtractWords(ByteBuilder& builder, const Bytes& a, const Bytes& b);
Bytes combineWords(ByteBuilder& builder, ByteOp op, const Bytes& a, const Bytes& b);
/// Shifts left by one, bringing in the carry.
void stepLeft(ByteBuilder& builder, Bytes& a, NodeId carry = 0);
Bytes shiftWord(ByteBuilder& builder, Op shift, Bytes a, unsigned count);

/// 1 if a is at least b as unsigned numbers, else 0.
NodeId isAtLeast(ByteBuilder& builder, const Bytes& a, const Bytes& b);
NodeId isAbove(ByteBuilder& builder, const Bytes& a, const Bytes& b);
/// A byte that is zero only if the two are equal.
NodeId difference(ByteBuilder& builder, const Bytes& a, const Bytes& b);
/// A byte whose top bit says whether a is less than b as signed numbers.
NodeId signedLess(ByteBuilder& builder, const Bytes& a, const Bytes& b);
/// The value with its top bit inverted, which turns a signed order into an unsigned one.
Bytes biased(ByteBuilder& builder, Bytes a);

} // namespace brisk::codegen
