#include "backend/bytes/byte_ir.h"

#include <algorithm>
#include <bit>

namespace brisk::codegen {

ByteFacts ByteFacts::between(unsigned min, unsigned max) {
  const unsigned bits = min == max ? max : std::bit_ceil(max + 1) - 1;
  return {static_cast<std::uint8_t>(min), static_cast<std::uint8_t>(max),
          static_cast<std::uint8_t>(bits)};
}

ByteFacts ByteFacts::narrowedBy(ByteFacts other) const {
  const auto bits = static_cast<std::uint8_t>(possibleBits & other.possibleBits);
  const std::uint8_t highest = std::min({max, other.max, bits});
  // Bounds cross only in code that never runs.
  return {std::min(std::max(min, other.min), highest), highest, bits};
}

std::vector<BlockId> ByteBlock::successors() const {
  std::vector<BlockId> distinct;
  for (const BlockId target : targets)
    if (!std::ranges::contains(distinct, target))
      distinct.push_back(target);
  return distinct;
}

double ByteBlock::chanceOf(BlockId successor) const {
  double chance = 0;
  for (std::size_t index = 0; index < targets.size(); ++index)
    chance += targets[index] == successor ? chances[index] : 0;
  return chance;
}

unsigned ByteBlock::indexOf(BlockId predecessor) const {
  return std::ranges::find(predecessors, predecessor) - predecessors.begin();
}

ByteFunction::ByteFunction() {
  for (unsigned value = 0; value < 256; ++value)
    add({.op = ByteOp::Number, .facts = ByteFacts::between(value, value)});
  add({.op = ByteOp::Undefined});
}

NodeId ByteFunction::add(Node node) {
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

NodeId ByteFunction::symbolByte(SymbolOffset location, AddressPart part) {
  const bool isLow = part == AddressPart::Low;
  if (location.symbol == SymbolId::None)
    return (isLow ? location.offset : location.offset >> 8) & 255;
  const auto [entry, isNew] = symbolBytes_.try_emplace({location, part}, nodes_.size());
  if (isNew)
    add({.op = isLow ? ByteOp::SymbolLow : ByteOp::SymbolHigh, .location = location});
  return entry->second;
}

BlockId ByteFunction::addBlock(double frequency, std::string name) {
  blocks.push_back({.frequency = frequency, .name = std::move(name)});
  return blocks.size() - 1;
}

void ByteFunction::addEdge(BlockId from, BlockId to, double chance) {
  blocks[from].targets.push_back(to);
  blocks[from].chances.push_back(chance);
  if (blocks[to].indexOf(from) == blocks[to].predecessors.size())
    blocks[to].predecessors.push_back(from);
}

BlockId ByteFunction::splitEdge(BlockId from, BlockId to) {
  const BlockId middle = addBlock(blocks[from].frequency * blocks[from].chanceOf(to));
  blocks[middle].nodes = {add({.op = ByteOp::Jump, .block = middle})};
  blocks[middle].targets = {to};
  blocks[middle].chances = {1};
  blocks[middle].predecessors = {from};
  std::ranges::replace(blocks[from].targets, to, middle);
  std::ranges::replace(blocks[to].predecessors, from, middle);
  return middle;
}

void ByteFunction::pruneEdges() {
  std::vector<char> isReachable(blocks.size());
  for (const BlockId block : reversePostorder(controlFlow()))
    isReachable[block] = 1;
  for (BlockId block = 0; block < blocks.size(); ++block)
    if (isReachable[block] == 0)
      blocks[block] = {};
  for (BlockId id = 0; id < blocks.size(); ++id) {
    ByteBlock& block = blocks[id];
    for (unsigned index = block.predecessors.size(); index-- > 0;) {
      if (std::ranges::contains(blocks[block.predecessors[index]].targets, id))
        continue;
      block.predecessors.erase(block.predecessors.begin() + index);
      for (const NodeId phi : block.phis)
        nodes_[phi].operands.erase(nodes_[phi].operands.begin() + index);
    }
  }
}

Graph ByteFunction::controlFlow() const {
  Graph graph;
  graph.reserve(blocks.size());
  for (const ByteBlock& block : blocks)
    graph.push_back(std::ranges::to<NodeList>(block.successors()));
  return graph;
}

std::vector<std::vector<NodeId>> ByteFunction::users() const {
  std::vector<std::vector<NodeId>> users(nodes_.size());
  for (const ByteBlock& block : blocks)
    for (const auto* list : {&block.phis, &block.nodes})
      for (const NodeId id : *list)
        for (const NodeId operand : nodes_[id].operands)
          if (!nodes_[id].isAttached() && !nodes_[operand].isImmediate())
            users[operand].push_back(id);
  return users;
}

std::vector<NodeId> ByteFunction::carries() const {
  std::vector<NodeId> carries(nodes_.size(), noNode);
  for (const ByteBlock& block : blocks)
    for (const NodeId id : block.nodes)
      if (nodes_[id].op == ByteOp::Carry)
        carries[nodes_[id].operands[0]] = id;
  return carries;
}

void ByteFunction::replace(const std::vector<NodeId>& replacements) {
  const auto isReplaced = [&](NodeId id) {
    return id < replacements.size() && replacements[id] != noNode;
  };
  for (ByteBlock& block : blocks)
    for (auto* list : {&block.phis, &block.nodes}) {
      std::erase_if(*list, isReplaced);
      for (const NodeId id : *list)
        for (NodeId& operand : nodes_[id].operands)
          while (isReplaced(operand))
            operand = replacements[operand];
    }
}

void ByteFunction::renameSymbols(const std::function<SymbolId(SymbolId)>& rename) {
  for (Node& node : nodes_) {
    node.location.symbol = rename(node.location.symbol);
    if (node.home)
      node.home->symbol = rename(node.home->symbol);
  }
  symbolBytes_.clear();
}

NodeId ByteFunction::original(NodeId id) const {
  while (nodes_[id].op == ByteOp::Copy)
    id = nodes_[id].operands[0];
  return id;
}

} // namespace brisk::codegen
