#include "backend/program.h"

#include <algorithm>

namespace brisk::codegen {

Frame& Program::addFrame(Region region, std::string name) {
  return frames.emplace_back(Frame{static_cast<unsigned>(frames.size()), region, std::move(name)});
}

SymbolId Program::addSlot(Frame& frame, Symbol symbol, bool isInterface) {
  symbol.frame = frame.index;
  const SymbolId id = symbols.add(std::move(symbol));
  frame.slots.push_back({id, LiveRange::everywhere(), isInterface});
  return id;
}

UnitCopy& Program::copyOf(const RuntimeUnit& unit, Region region) {
  for (UnitCopy& copy : units)
    if (copy.unit == &unit && copy.frame->region == region)
      return copy;
  constexpr std::array<const char*, regionCount> suffixes{"", "_reentrant", "_bare", "_stacked"};
  const std::string scope = unit.name + suffixes[std::to_underlying(region)];
  Frame& frame = addFrame(region, scope);
  addSlot(frame, {SymbolKind::Transfer, "frame", unit.frameSize, true}, true);
  return units.emplace_back(UnitCopy{&unit, &frame, scope});
}

unsigned Program::spareZeroPage() const {
  unsigned spare = target.freeZeroPage;
  for (const ZeroPageRange& range : target.grantedZeroPage)
    spare += range.count;
  return spare;
}

bool Program::mayMoveToZeroPage(const Variable& variable) const {
  const Global* main = module.find("main");
  if (!target.isWholeProgram || main == nullptr || !main->isDefined() ||
      plan[main->as<Function>()].isRecursive || plan[main->as<Function>()].isGuarded ||
      level == Level::O0)
    return false;
  const auto isInData = [](const Use& use) {
    return use.user->is<Variable>() ||
           (use.user->is<Address>() && std::ranges::any_of(use.user->uses(), [](const Use& inner) {
              return inner.user->is<Variable>();
            }));
  };
  return variable.linkage == Linkage::Internal && variable.segment.empty() &&
         !variable.isZeroPage() && variable.relocations().empty() && !facts.isShared(&variable) &&
         std::ranges::none_of(variable.uses(), isInData);
}

double Program::bytePrice() const {
  switch (level) {
  case Level::O3: return 2;
  case Level::Oz: return 1e7;
  // In a large program the estimates grow so high that all of it would count as hot. A file
  // compiled apart must make up for its frames, and for what it cannot tell is unused.
  default: return std::max(20.0, heat.hottest / (target.isWholeProgram ? 10'000 : 50));
  }
}

} // namespace brisk::codegen
