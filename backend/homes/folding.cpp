#include "backend/homes/folding.h"

#include "backend/homes/schedule.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

class Folder {
public:
  Folder(ByteFunction& function, const MemoryOrder& memory)
      : function_(function), memory_(memory), users_(function.users()),
        carries_(function.carries()) {}

  void foldBlock(ByteBlock& block) {
    for (std::size_t index = 0; index < block.nodes.size(); ++index)
      fuseModify(block.nodes, index);
    // Backwards, so that a load knows where the later ones have gone.
    for (std::size_t index = block.nodes.size(); index-- > 0;) {
      const NodeId id = block.nodes[index];
      if (function_[id].op == ByteOp::Load)
        foldLoad(block.nodes, index);
      else if (isOnlyAnOffsetOfY(id))
        function_[id].isFolded = true;
    }
    std::erase_if(block.nodes, [&](NodeId id) { return function_[id].isFolded; });
  }

private:
  /// A private variable is better served by being its values' home.
  static bool isPlainVariable(const Node& load) {
    return load.addressing == Addressing::Direct && !load.isShared;
  }

  [[nodiscard]] bool hasModifyForm(NodeId id, const Node& load) const {
    const Node& node = function_[id];
    switch (node.op) {
    case ByteOp::Add: return std::abs(smallStepOf(node).value_or(0)) == 1 && carries_[id] == noNode;
    case ByteOp::IncrementIfZero:
    case ByteOp::DecrementIfZero: return !load.isShared;
    case ByteOp::RotateLeft:
    case ByteOp::RotateRight:
      // Debian's sim65 gets `rol abs,x` wrong.
      return !load.isShared && (node.op == ByteOp::RotateRight || node.operands[1] == 0);
    default: return false;
    }
  }

  /// Looks for a load, a step and a store, in a row, of which `nodes[index]` is the step.
  void fuseModify(std::vector<NodeId>& nodes, std::size_t index) {
    const NodeId id = nodes[index];
    if (!function_[id].isPure() || index == 0 || nodes[index - 1] != function_[id].operands[0])
      return;
    const NodeId loadId = nodes[index - 1];
    const std::size_t storeIndex = index + (carries_[id] != noNode ? 2 : 1);
    const NodeId storeId = nodes[storeIndex];
    const Node& load = function_[loadId];
    const Node& store = function_[storeId];
    if (load.op != ByteOp::Load || store.op != ByteOp::Store || store.operands[0] != id ||
        load.addressing > Addressing::Indexed || isPlainVariable(load) || !store.allowsModify ||
        users_[loadId].size() != 1 || !MemoryOrder::haveSameAddress(load, store) ||
        !hasModifyForm(id, load) || (store.isShared && users_[id].size() != 1))
      return;

    function_[loadId].isFolded = true;
    function_[id].writesBack = true;
    std::erase(users_[id], storeId);
    if (users_[id].empty()) {
      nodes.erase(nodes.begin() + storeIndex);
      return;
    }
    // Other users read the result back, which costs nothing if they only test it.
    Node reload = load;
    reload.isFolded = false;
    reload.facts = function_[id].facts;
    nodes[storeIndex] = function_[id].reload = function_.add(std::move(reload));
    for (const NodeId user : users_[id])
      std::ranges::replace(function_[user].operands, id, nodes[storeIndex]);
    users_.push_back(std::exchange(users_[id], {}));
    carries_.push_back(noNode);
  }

  [[nodiscard]] bool takesMemoryOperand(const Node& user, NodeId load) const {
    if (user.takesCarry() && user.operands.back() == load)
      return false;
    if (user.op == ByteOp::IncrementIfZero || user.op == ByteOp::DecrementIfZero)
      return user.operands[1] == load;
    return (user.op >= ByteOp::And && user.op <= ByteOp::SignedLess) ||
           user.op == ByteOp::Compare || user.op == ByteOp::IfSign;
  }

  void foldLoad(const std::vector<NodeId>& nodes, std::size_t index) {
    const NodeId id = nodes[index];
    const Node& load = function_[id];
    if (load.isFolded || isPlainVariable(load) || users_[id].size() != 1 ||
        function_[users_[id][0]].isFolded || !takesMemoryOperand(function_[users_[id][0]], id))
      return;
    constexpr std::size_t farthest = 12;
    for (std::size_t later = index + 1; later < std::min(nodes.size(), index + farthest); ++later) {
      const Node& node = function_[nodes[later]];
      if (nodes[later] == users_[id][0]) {
        function_[id].isFolded = true;
        return;
      }
      const Node& access = node.writesBack ? function_[node.operands[0]] : node;
      if (node.op == ByteOp::Call || memory_.mayWrite(node, load, true) ||
          (access.isAccess() && access.isShared && load.isShared))
        return;
    }
  }

  [[nodiscard]] bool isOnlyAnOffsetOfY(NodeId id) const {
    return smallStepOf(function_[id]) && carries_[id] == noNode && !function_[id].writesBack &&
           !function_[function_[id].operands[0]].isFolded &&
           !isNumber(function_.original(function_[id].operands[0])) &&
           std::ranges::all_of(users_[id], [&](NodeId userId) {
             const Node& user = function_[userId];
             return user.isAccess() && user.addressing >= Addressing::Indirect &&
                    user.address()[0] == id && std::ranges::count(user.operands, id) == 1;
           });
  }

  ByteFunction& function_;
  const MemoryOrder& memory_;
  std::vector<std::vector<NodeId>> users_;
  std::vector<NodeId> carries_;
};

} // namespace

void foldOperands(ByteFunction& function, const MemoryOrder& memory) {
  Folder folder(function, memory);
  for (ByteBlock& block : function.blocks)
    folder.foldBlock(block);
}

} // namespace brisk::codegen
