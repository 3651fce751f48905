#include "analysis/attributes/calls/callees.h"
#include "ir/segments.h"
#include "transform/interprocedural/passes.h"

namespace brisk {

namespace {

/// Data in a segment of the user's keeps its order and size, whether C uses it or not.
bool isRoot(const Global& global) {
  return global.isDefined() && (global.linkage == Linkage::Exported || facts::isMain(global) ||
                                (global.is<Variable>() && isNamedSegment(global.segment)));
}

} // namespace

Changed removeDeadGlobals(Module& module, PassContext& context) {
  SideTable<Global, char> isLive;
  std::vector<const Global*> pending;
  const auto keep = [&](const Value* value) {
    if (const std::optional<GlobalOffset> address = asGlobalOffset(value))
      if (std::exchange(isLive[address->global], 1) == 0)
        pending.push_back(address->global);
  };
  for (const Global* global : module.globals())
    if (isRoot(*global))
      keep(global);
  while (!pending.empty()) {
    const Global* global = pending.back();
    pending.pop_back();
    std::ranges::for_each(global->operands(), keep);
    if (const auto* function = global->as<Function>())
      for (const Instruction* instruction : function->instructions())
        std::ranges::for_each(instruction->operands(), keep);
  }

  std::vector<Global*> dead = module.globals();
  std::erase_if(dead, [&](const Global* global) { return isLive[global] != 0; });
  if (dead.empty())
    return Changed::No;
  context.count("dead globals removed", std::ranges::count_if(dead, &Global::isDefined));
  module.erase(dead);
  return Changed::Yes;
}

} // namespace brisk
