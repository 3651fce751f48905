#include "backend/finish/saved_memory.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

/// Each count has entry points of its own to the routines that save and restore. So where that
/// costs little, the functions with one count take the next larger.
void shareCounts(const Program& program, SideTable<Global, StackLayout>& layouts, unsigned area) {
  // How often foreign code calls is anyone's guess, so this goes by the bytes saved in vain.
  const std::size_t mostWasted = program.level == Level::Oz ? savedAreaSize : 3;
  std::map<unsigned, std::vector<const Function*>, std::greater<>> users;
  for (const Function* function : program.plan.calleesFirst())
    if (const auto& saved = layouts[function].saved; area < saved.size() && saved[area] != 0)
      users[saved[area]].push_back(function);
  unsigned larger = 0;
  for (const auto& [count, functions] : users) {
    if (larger == 0 || functions.size() * (larger - count) > mostWasted)
      larger = count;
    for (const Function* function : functions)
      layouts[function].saved[area] = larger;
  }
}

} // namespace

bool growLayouts(const Program& program, const ZeroPagePlan& zeroPage, const Overlay& overlay,
                 SideTable<Global, StackLayout>& layouts) {
  bool hasGrown = false;
  for (const Function* function : program.plan.calleesFirst()) {
    const FunctionPlan& plan = program.plan[function];
    const CompiledFunction& compiled = program.functions[function];
    StackLayout needs = compiled.needs;
    if (plan.region == Region::Stacked && plan.isGuarded) {
      needs.saved[0] = zeroPage.scratchReached[compiled.frame->index];
      const unsigned top = overlay.tops[compiled.frame->index];
      for (unsigned start = 0; start < top; start += savedAreaSize)
        needs.saved.push_back(std::min(top - start, savedAreaSize));
    }
    const StackLayout old = layouts[function];
    layouts[function].cover(needs);
    hasGrown |= layouts[function] != old;
  }
  if (hasGrown)
    for (const unsigned area : {0, 1})
      shareCounts(program, layouts, area);
  return hasGrown;
}

} // namespace brisk::codegen
