#include "analysis/scev/print.h"

#include "analysis/frequency.h"
#include "analysis/ranges.h"
#include "analysis/scev/evolution.h"

#include <fmt/core.h>

#include <algorithm>

namespace brisk {

namespace {

using scev::Expr;

class Printer {
public:
  Printer(const Function& function, bool showsValues)
      : function_(function), showsValues_(showsValues), names_(function), dominators_(function),
        loops_(dominators_), ranges_(function, dominators_),
        evolution_(dominators_, loops_, &ranges_), frequencies_(dominators_, loops_, evolution_) {}

  std::string print() {
    std::string text;
    for (const Block* block : dominators_.order())
      if (const Loop* loop = loops_.loopOf(block); loop != nullptr && loop->header() == block)
        text += printLoop(*loop);
    return text.empty() ? text : fmt::format("function @{}\n{}", function_.name(), text);
  }

private:
  std::string printLoop(const Loop& loop) {
    const std::string indent(2 * std::size_t{loop.depth()}, ' ');
    const SourceLocation where = locationOf(loop);
    const scev::TripCount trips = evolution_.tripCount(loop);
    std::string text = fmt::format(
        "{}loop {}{}: blocks {}, exits {}, about {:.0f} iterations a call\n", indent,
        names_(loop.header()), where.isKnown() ? fmt::format(" at line {}", where.line) : "",
        loop.blocks().size(), trips.exits.size(), frequencies_.of(loop.header()));
    text +=
        fmt::format("{}  back edges taken: {}{}\n", indent, toString(trips.exact, names_),
                    trips.most && !trips.constant() ? ", at most " + trips.most->get_str() : "");
    for (const Block* block : loop.blocks())
      if (showsValues_ && loops_.loopOf(block) == &loop)
        for (Instruction& instruction : *block)
          if (scev::isEvolving(instruction.type()) && instruction.type().bits() > 1)
            text += fmt::format("{}  {}\n", indent, printValue(instruction, loop));
    return text;
  }

  std::string printValue(Instruction& value, const Loop& loop) {
    const Expr expr = evolution_.of(&value);
    std::string text = names_(&value);
    text += expr->value == &value ? " is unknown" : " = " + toString(expr, names_);
    if (value.type().isInteger()) {
      const scev::Interval bounds = evolution_.bounds(expr, value.block());
      const scev::Interval read = bounds.read(expr->bits, !bounds.shiftInto(expr->bits, false));
      if (read.span() < scev::Interval::all(expr->bits).span())
        text += fmt::format(", in [{}, {}]", read.low.get_str(), read.high.get_str());
    }
    if (const Expr last = evolution_.atScope(&value, loop.parent()))
      text += ", ends as " + toString(last, names_);
    return text;
  }

  const Function& function_;
  bool showsValues_;
  LocalNames names_;
  Dominators dominators_;
  Loops loops_;
  Ranges ranges_;
  scev::Evolution evolution_;
  BlockFrequencies frequencies_;
};

std::string print(const Module& module, bool showsValues) {
  std::string text;
  for (const Function* function : module.definedFunctions())
    text += Printer(*function, showsValues).print();
  return text;
}

} // namespace

std::string printLoops(const Module& module) { return print(module, false); }
std::string printEvolutions(const Module& module) { return print(module, true); }

} // namespace brisk
