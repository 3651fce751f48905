#include "backend/homes/pointer_variables.h"

#include "backend/bytes/simplify.h"
#include "backend/homes/contents.h"
#include "ir/address.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

bool isGoneThrough(const Value& pointer) {
  return std::ranges::any_of(pointer.uses(), [](Use use) {
    return isAccessThrough(use) ||
           (match(use.user, Op::Gep) != nullptr && isGoneThrough(*use.user));
  });
}

/// How often the variable is read to be gone through; nothing unless each use plainly reads or
/// writes it, so that no other access can change it.
std::optional<double> trafficThrough(const Program& program, const Variable& variable) {
  if (!variable.valueType().isPointer() || program.facts.isShared(&variable))
    return std::nullopt;
  double traffic = 0;
  for (const Use& use : variable.uses()) {
    if (use.user->is<Address>() && use.user->isUnused())
      continue;
    const auto* access = use.user->as<Instruction>();
    if (access == nullptr || use.index != 0 ||
        (access->op() != Op::Load && access->op() != Op::Store) ||
        program.plan[&access->function()].region != Region::Main)
      return std::nullopt;
    if (access->op() == Op::Load && isGoneThrough(*access))
      traffic += program.callCounts[&access->function()] + program.bytePrice();
  }
  return traffic;
}

/// In `*p++` the variable is stepped before the access that needs its old value.
void sinkStores(ByteFunction& function, ByteBlock& block, const MemoryOrder& memory,
                auto&& isFollowed) {
  constexpr std::ptrdiff_t farthest = 32;
  for (auto store = block.nodes.end(); store != block.nodes.begin();) {
    const Node& node = function[*--store];
    if (node.op != ByteOp::Store || !isFollowed(node))
      continue;
    auto last = store;
    for (auto next = store + 1; next != block.nodes.end() && next - store < farthest; ++next) {
      const Node& other = function[*next];
      if (other.op == ByteOp::Call || memory.mayTouch(other, node, true))
        break;
      if (!other.isAccess() || other.addressing != Addressing::Indirect)
        continue;
      if (std::ranges::contains(other.address().subspan(1), node.operands[0]))
        break;
      last = next;
    }
    std::rotate(store, store + 1, last + 1);
  }
}

} // namespace

void choosePointerVariables(Program& program) {
  std::vector<std::pair<double, const Variable*>> candidates;
  for (const Variable* variable : program.module.variables())
    if (variable->isZeroPage() || program.mayMoveToZeroPage(*variable))
      if (const double traffic = trafficThrough(program, *variable).value_or(0); traffic > 0)
        candidates.emplace_back(traffic, variable);
  std::ranges::stable_sort(candidates, std::greater(), &std::pair<double, const Variable*>::first);

  // Most of zero page is left for what only the finished code can show to be worth more.
  unsigned room = program.spareZeroPage() / 3;
  for (const auto& [traffic, variable] : candidates) {
    Symbol& symbol = program.symbols[program.symbols.of(*variable)];
    if (!symbol.isZeroPage && room < symbol.size)
      continue;
    room -= symbol.isZeroPage ? 0 : symbol.size;
    symbol.isZeroPage = symbol.isPointerVariable = true;
  }
}

void goThroughVariables(ByteFunction& function, const MemoryOrder& memory, const Symbols& symbols) {
  const auto isFollowed = [&](const Node& access) {
    return access.addressing == Addressing::Direct && access.location.symbol != SymbolId::None &&
           symbols[access.location.symbol].isPointerVariable;
  };
  for (ByteBlock& block : function.blocks)
    sinkStores(function, block, memory, isFollowed);
  followContents(function, memory, isFollowed, [&](NodeId id, const Contents& contents) {
    Node& node = function[id];
    if (!node.isAccess() || node.addressing != Addressing::Indirect)
      return;
    const auto holds = [&](SymbolOffset location, NodeId value) {
      return std::ranges::any_of(contents, [&](const Content& content) {
        return content.value == value && function[content.access].location == location;
      });
    };
    for (const Content& content : contents)
      if (const SymbolOffset variable{function[content.access].location.symbol};
          holds(variable, node.address()[1]) && holds(variable + 1, node.address()[2])) {
        node.addressing = Addressing::Through;
        node.location = variable;
        node.operands.resize(node.operands.size() - 2);
        return;
      }
  });
  removeDeadNodes(function);
}

} // namespace brisk::codegen
