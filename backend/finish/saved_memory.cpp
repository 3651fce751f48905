#include "backend/finish/saved_memory.h"

#include "analysis/attributes/calls/library.h"
#include "backend/conventions.h"
#include "ir/paths.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

/// Any `printf` changes the scratch bytes, so whatever runs it in an interrupt must have saved
/// them.
bool mayReturnWithoutPrinting(const Function& function) {
  const auto prints = [](const Instruction& call) {
    const Function* callee = call.directCallee();
    const auto* known = callee != nullptr && !callee->isDefined()
                            ? facts::libraryFunctionNamed(callee->name())
                            : nullptr;
    return known != nullptr && known->roles.contains(std::to_underlying(facts::Role::Prints));
  };
  return mayReach(
      *function.entry()->first(), [](const Instruction& each) { return each.op() == Op::Return; },
      prints);
}

/// Pushing a byte and pulling it again takes 6 bytes of code and 13 cycles. The shared routines
/// take 10 bytes and over 110 cycles. Recursion cannot spare the hardware stack, and results and
/// the count of variadic arguments would be in the way.
bool isBetterPushed(const Program& program, const Function& function, unsigned count) {
  const unsigned most = program.level == Level::Oz ? 1 : 4;
  const FunctionPlan& plan = program.plan[&function];
  return count <= most && !plan.exits.leavesModule && !plan.isRecursive && !plan.setsJump &&
         !function.valueType().isVariadic() && byteCount(function.valueType().result()) <= 2;
}

/// Each count has entry points of its own to the routines that save and restore. So where that
/// costs little, the functions with one count take the next larger.
void shareCounts(const Program& program, SideTable<Global, StackLayout>& layouts) {
  // How often foreign code calls is anyone's guess, so this goes by the bytes saved in vain.
  constexpr std::size_t mostWasted = 3;
  std::map<unsigned, std::vector<const Function*>, std::greater<>> users;
  for (const Function* function : program.plan.calleesFirst())
    if (const unsigned count = layouts[function].savedInFrame(); count != 0)
      users[count].push_back(function);
  unsigned larger = 0;
  for (const auto& [count, functions] : users) {
    if (larger == 0 ||
        (program.level != Level::Oz && functions.size() * (larger - count) > mostWasted))
      larger = count;
    for (const Function* function : functions)
      layouts[function].saved = larger;
  }
}

} // namespace

bool growLayouts(const Program& program, const ZeroPagePlan& zeroPage,
                 SideTable<Global, StackLayout>& layouts) {
  bool hasGrown = false;
  for (const Function* function : program.plan.calleesFirst()) {
    const FunctionPlan& plan = program.plan[function];
    StackLayout& layout = layouts[function];
    const StackLayout old = layout;
    if (plan.region == Region::Stacked && plan.isGuarded && mayReturnWithoutPrinting(*function))
      layout.cover({.saved = zeroPage.scratchReached[program.functions[function].frame->index]});
    layout.pushesSaved = layout.saved != 0 && isBetterPushed(program, *function, layout.saved);
    hasGrown |= layout != old;
  }
  if (hasGrown)
    shareCounts(program, layouts);
  return hasGrown;
}

} // namespace brisk::codegen
