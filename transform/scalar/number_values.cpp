/// Value numbering over the dominator tree. It covers pure operations and phis, not loads.
#include "analysis/dominators.h"
#include "transform/scalar/passes.h"
#include "transform/utils/edit.h"

#include <algorithm>
#include <memory_resource>
#include <unordered_map>

namespace brisk {

namespace {

/// It ignores the order of operands. Host addresses go into it, but never decide an order.
std::size_t hashOf(const Instruction& instruction) {
  std::size_t hash =
      static_cast<std::size_t>(isComparison(instruction.op()) ? Op::Eq : instruction.op());
  for (const Value* operand : instruction.operands())
    hash += std::hash<const Value*>{}(operand) * 0x9e3779b97f4a7c15;
  return instruction.op() == Op::Phi ? hash + instruction.block()->id() : hash;
}

bool haveSameInputs(const Instruction& a, const Instruction& b) {
  return a.block() == b.block() && std::ranges::all_of(a.blocks(), [&](const Block* from) {
           return a.incoming(from) == b.incoming(from);
         });
}

bool computeAlike(const Instruction& a, const Instruction& b) {
  if (!a.type().agreesWith(b.type()))
    return false;
  if (a.op() == Op::Phi)
    return b.op() == Op::Phi && haveSameInputs(a, b);
  if (a.op() == b.op() && std::ranges::equal(a.operands(), b.operands()))
    return a.op() != Op::Gep || a.elementType() == b.elementType();
  const bool isMirrored =
      isComparison(a.op()) ? b.op() == swapped(a.op()) : a.op() == b.op() && isCommutative(a.op());
  return isMirrored && a.operand(0) == b.operand(1) && a.operand(1) == b.operand(0);
}

/// The one input of a phi besides itself and `undef`, if that is available in its block.
Value* onlyDefinedInput(const Instruction& phi, const Dominators& dominators) {
  Value* only = nullptr;
  for (Value* input : phi.operands()) {
    if (input == &phi || input == only || input->is<Undefined>())
      continue;
    if (only != nullptr)
      return nullptr;
    only = input;
  }
  const auto* definition = only != nullptr ? only->as<Instruction>() : nullptr;
  const bool isAvailable =
      definition == nullptr || (definition->block() != phi.block() &&
                                dominators.dominates(definition->block(), phi.block()));
  return isAvailable ? only : nullptr;
}

/// The computations in the blocks that dominate the one being visited.
class Available {
public:
  explicit Available(const Dominators& dominators) : dominators_(dominators) {}

  /// Blocks must come in preorder of the dominator tree: then what fails to dominate one block
  /// will dominate no later one.
  Value* findOrAdd(Instruction& instruction) {
    auto& alike = byHash_[hashOf(instruction)];
    while (!alike.empty() && !dominators_.dominates(alike.back()->block(), instruction.block()))
      alike.pop_back();
    for (Instruction* earlier : alike) {
      if (computeAlike(*earlier, instruction)) {
        keepCommonFacts(*earlier, instruction);
        return earlier;
      }
    }
    alike.push_back(&instruction);
    return nullptr;
  }

private:
  const Dominators& dominators_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<std::size_t, SmallVector<Instruction*, 1>> byHash_{&memory_};
};

} // namespace

Changed numberValues(Function& function, PassContext& context) {
  const Dominators dominators(function);
  Available available(dominators);
  auto changed = Changed::No;
  for (const Block* block : dominators.preorder()) {
    for (Instruction& instruction : *block) {
      const bool isPhi = instruction.op() == Op::Phi;
      Value* equal = isPhi ? onlyDefinedInput(instruction, dominators) : nullptr;
      if (equal == nullptr && (isPhi || isPure(instruction.op())))
        equal = available.findOrAdd(instruction);
      // The loop passes repeat an address where it is needed whole, since elsewhere it is a mode.
      if (context.hasChosenSteps && instruction.op() == Op::Gep && equal != nullptr &&
          equal->as<Instruction>()->block() != block)
        continue;
      if (equal != nullptr) {
        instruction.replaceWith(equal);
        context.count("redundant values removed");
        changed = Changed::Yes;
      }
    }
  }
  return changed;
}

} // namespace brisk
