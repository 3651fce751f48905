#include "backend/bytes/c_stack.h"

#include <algorithm>

namespace brisk::codegen {

void CStack::push(const Bytes& value) {
  std::size_t size = value.size();
  if (size % 2 != 0)
    call("pusha", {value[--size]}, cpu::a | cpu::x);
  for (; size > 0; size -= 2)
    if (value[size - 1] == 0)
      call("pusha0", {value[size - 2]}, cpu::a);
    else
      call("pushax", {value[size - 2], value[size - 1]}, cpu::a | cpu::x);
}

bool CStack::isBetterPushedInLine(unsigned size) const {
  const double frequency = builder_.function.blocks[builder_.block].frequency;
  if (!program_.mayAddBytesAt(frequency))
    return false;
  const double savedCycles = 14.0 * size - 13;
  const double addedBytes = 11 + 2.5 * size;
  return size < pageSize && savedCycles * frequency > addedBytes * program_.bytePrice();
}

void CStack::pushInLine(const Bytes& value) {
  const Bytes top = subtractWords(builder_, pointer(), bytesOf(value.size(), 2));
  for (const int byte : {0, 1})
    builder_.append(
        {.op = ByteOp::Store, .operands = {top[byte]}, .location = program_.stackPointer() + byte});
  moveTop(ByteOp::Store, value);
}

void CStack::moveTop(ByteOp op, std::span<const NodeId> values) {
  for (NodeId offset = 0; offset < values.size(); ++offset)
    builder_.append({.op = op,
                     .operands = {values[offset], offset},
                     .addressing = Addressing::Through,
                     .location = program_.stackPointer()});
}

void CStack::reserve(unsigned size) { move(size, "decsp", "subysp", cpu::x, {}); }
void CStack::release(unsigned size, const Bytes& held) {
  move(size, "incsp", "addysp", cpu::a | cpu::x, held);
}

void CStack::releaseCounted(NodeId count) {
  call("addysp", {undefinedByte, undefinedByte, count}, cpu::a | cpu::x);
}

Bytes CStack::pointer() {
  return {builder_.append({.op = ByteOp::Load, .location = program_.stackPointer()}),
          builder_.append({.op = ByteOp::Load, .location = program_.stackPointer() + 1})};
}

Bytes CStack::addressAt(unsigned offset) {
  const NodeId routine =
      offset < pageSize ? call("leaa0sp", {offset}, 0) : call("leaaxsp", bytesOf(offset, 2), 0);
  return {builder_.append({.op = ByteOp::Result, .operands = {routine}, .reg = A}),
          builder_.append({.op = ByteOp::Result, .operands = {routine}, .reg = X})};
}

NodeId CStack::access(unsigned offset, std::optional<NodeId> stored) {
  Node node{.op = stored ? ByteOp::Store : ByteOp::Load,
            .operands = stored ? Bytes{*stored} : Bytes{},
            .addressing = Addressing::Through,
            .location = program_.stackPointer()};
  node.operands.push_back(offset % pageSize);
  if (offset >= pageSize) {
    node.addressing = Addressing::Indirect;
    node.location = {};
    node.operands.append_range(addWords(builder_, pointer(), {0, offset / pageSize % pageSize}));
  }
  return builder_.append(std::move(node));
}

NodeId CStack::call(const std::string& routine, Bytes arguments, cpu::Parts keeps) {
  return call(program_.symbols.library(routine), std::move(arguments), keeps);
}

NodeId CStack::call(SymbolId routine, Bytes arguments, cpu::Parts keeps) {
  arguments.resize(registers.size(), undefinedByte);
  return builder_.append({.op = ByteOp::Call,
                          .operands = std::move(arguments),
                          .location = {routine},
                          .clobbers = static_cast<cpu::Parts>(cpu::all & ~keeps)});
}

void CStack::move(unsigned size, const std::string& few, const std::string& many, cpu::Parts keeps,
                  Bytes held) {
  constexpr unsigned mostNamed = 8; // The library has incsp1 to incsp8.
  held.resize(Y, undefinedByte);
  while (size > 0) {
    const unsigned step = std::min(size, 255U);
    if (step <= mostNamed)
      call(few + std::to_string(step), held, keeps);
    else
      call(many, {held[A], held[X], step}, keeps);
    size -= step;
  }
}

} // namespace brisk::codegen
