/// Appends byte operations to a block, folding whatever the operands' facts decide.
#pragma once

#include "backend/bytes/byte_ir.h"

namespace brisk::codegen {

struct WithCarry {
  NodeId value, carry;
};

/// A way out of a block.
struct Way {
  BlockId block;
  double chance;
};

class ByteBuilder {
public:
  explicit ByteBuilder(ByteFunction& function) : function(function) {}

  NodeId logic(ByteOp op, NodeId a, NodeId b);
  WithCarry add(NodeId a, NodeId b, NodeId carry);
  WithCarry subtract(NodeId a, NodeId b, NodeId carry);
  WithCarry rotateLeft(NodeId a, NodeId carry);
  WithCarry rotateRight(NodeId a, NodeId carry);
  NodeId stepIfZero(ByteOp op, NodeId a, NodeId test);
  NodeId signFill(NodeId a);
  /// Any pure operation. The carry is `noNode` for those that have none.
  WithCarry compute(ByteOp op, std::span<const NodeId> operands);

  void jump(BlockId target);
  /// A way that the facts rule out is not made.
  void compare(NodeId a, NodeId b, Way less, Way equal, Way greater);
  void branchOnSign(NodeId a, Way clear, Way set);
  void branchOnBit(NodeId bit, Way clear, Way set);
  void terminate(ByteOp op, std::vector<NodeId> operands, std::span<const Way> ways = {});

  NodeId append(Node node);

  ByteFunction& function;
  BlockId block = 0;
  const Instruction* origin = nullptr;

private:
  [[nodiscard]] ByteFacts facts(NodeId id) const { return function[id].facts; }
  NodeId make(ByteOp op, std::vector<NodeId> operands, ByteFacts facts);
  WithCarry makeWithCarry(ByteOp op, std::vector<NodeId> operands, unsigned least, unsigned most);
  WithCarry attachCarry(NodeId value, NodeId knownCarry);
};

} // namespace brisk::codegen
