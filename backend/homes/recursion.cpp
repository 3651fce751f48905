#include "backend/homes/recursion.h"

#include "backend/bytes/c_stack.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

class Saver {
public:
  Saver(ByteFunction& function, Program& program, const Frame& frame)
      : function_(function), program_(program), frame_(frame), builder_(function),
        stack_(builder_, program) {}

  void saveAround(NodeId call, const Bytes& values) {
    builder_.block = function_[call].block;
    builder_.origin = function_[call].origin;
    std::vector<NodeId>& nodes = function_.blocks[builder_.block].nodes;
    const std::vector<NodeId> old = std::exchange(nodes, {});
    auto first = std::ranges::find(old, call);
    auto end = first + 1;
    for (unsigned pushes = frame_.calls[function_[call].site].pushCount; pushes > 0;)
      pushes -= function_[*--first].op == ByteOp::Call ? 1 : 0;
    while (function_[*end].isAttached())
      ++end;

    const bool usesPages = reservePages(values.size());
    // Pushing moves the stack pointer, so an argument that was read from it cannot stay there.
    for (const NodeId argument : function_[*first].operands)
      if (auto& home = function_[argument].home;
          !usesPages && home && home->symbol == program_.stackPointer().symbol)
        home = newHome();
    nodes.assign(old.begin(), first);
    if (usesPages)
      inPages(ByteOp::Store, values);
    else
      push(values);
    nodes.insert(nodes.end(), first, end);
    if (usesPages)
      inPages(ByteOp::Restore, values);
    else
      pop(values);
    nodes.insert(nodes.end(), end, old.end());
  }

private:
  SymbolOffset newHome() {
    return {program_.symbols.add({SymbolKind::Home, {}, 1, false, {}, frame_.index})};
  }

  bool reservePages(std::size_t valueCount) {
    const std::size_t pages = (valueCount + 1) / 2;
    if (program_.level == Level::Oz || pages * pageSize > program_.target.spareRam)
      return false;
    while (program_.shadowPages.size() < pages)
      program_.shadowPages.push_back(program_.symbols.add(
          {SymbolKind::Label, "stack_shadow" + std::to_string(program_.shadowPages.size()),
           pageSize}));
    return true;
  }

  void inPages(ByteOp op, const Bytes& values) {
    const NodeId level = builder_.append({.op = ByteOp::StackIndex, .home = newHome()});
    for (unsigned index = 0; index < values.size(); ++index)
      builder_.append(
          {.op = op,
           .operands = {values[index], level},
           .addressing = Addressing::Indexed,
           .location = {program_.shadowPages[index / 2], -static_cast<int>(index % 2)}});
  }

  void push(std::span<const NodeId> values) {
    const auto reachable = values.first(std::min<std::size_t>(values.size(), pageSize));
    stack_.reserve(reachable.size());
    stack_.moveTop(ByteOp::Store, reachable);
    if (reachable.size() < values.size())
      push(values.subspan(pageSize));
  }

  void pop(std::span<const NodeId> values) {
    const auto reachable = values.first(std::min<std::size_t>(values.size(), pageSize));
    if (reachable.size() < values.size())
      pop(values.subspan(pageSize));
    stack_.moveTop(ByteOp::Restore, reachable);
    stack_.release(reachable.size());
  }

  ByteFunction& function_;
  Program& program_;
  const Frame& frame_;
  ByteBuilder builder_;
  CStack stack_;
};

} // namespace

void saveAcrossRecursion(ByteFunction& function, Program& program, const Frame& frame) {
  const Liveness liveness(function);
  std::vector<unsigned> calls;
  for (const NodeId id : liveness.nodes())
    if (function[id].site != noNode && frame.calls[function[id].site].isRecursive)
      calls.push_back(liveness.positionOf(id));

  std::map<NodeId, Bytes> endangered;
  for (const NodeId id : liveness.nodes())
    if (const auto& home = function[id].home; home && program.symbols.is(*home, SymbolKind::Home))
      for (const unsigned position : liveness.rangeOf(id).spanned(calls))
        endangered[liveness.nodeAt(position)].push_back(id);

  Saver saver(function, program, frame);
  for (const auto& [call, values] : endangered)
    saver.saveAround(call, values);
}

} // namespace brisk::codegen
