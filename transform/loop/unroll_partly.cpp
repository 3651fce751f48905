/// Several iterations to each trip round a loop. There are three grounds for that, and each has its
/// own moment: known low bits of a counter, before it is split into pages; offsets that fold into
/// absolute addresses, before indices are chosen; and fewer tests or copies, afterwards.
#include "analysis/constant_memory.h"
#include "ir/address.h"
#include "transform/loop/expander.h"
#include "transform/loop/passes.h"
#include "transform/loop/replicate.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <unordered_set>

namespace brisk {

namespace {

using namespace loop;

bool startsKnown(Nest& nest, const Loop& loop, Value* value) {
  const scev::Expr counter = nest.evolution().of(value, loop.header());
  return counter->recursIn(loop) && counter->start()->isConstant() && counter->step()->isConstant();
}

/// The loads from constant tables that repeat every `period`, such as one of `1 << (n & 7)`.
std::vector<Instruction*> periodicLookups(Nest& nest, const Loop& loop, unsigned period) {
  std::vector<Instruction*> loads = instructionsOf(loop);
  std::erase_if(loads, [&](const Instruction* load) {
    if (load->op() != Op::Load || load->type().size() != 1 || !std::has_single_bit(period))
      return true;
    const SplitAddress address = splitAddress(load->pointer());
    const Variable* table = asConstantData(address.base);
    if (table == nullptr || address.terms.size() != 1 || address.terms[0].scale != 1 ||
        address.constant != 0 || !table->relocations().empty() ||
        table->valueType().size() <= period)
      return true;
    for (std::size_t index = period; index < table->valueType().size(); ++index)
      if (table->byteAt(index) != table->byteAt(index - period))
        return true;
    const Instruction* extension = match(address.terms[0].index, Op::ZExt);
    return !startsKnown(nest, loop,
                        extension != nullptr ? extension->operand(0) : address.terms[0].index);
  });
  return loads;
}

/// Masking the index makes it a constant in each copy.
void foldPeriodicLookups(Nest& nest, const Loop& loop, unsigned period) {
  for (Instruction* load : periodicLookups(nest, loop, period)) {
    const SplitAddress address = splitAddress(load->pointer());
    Builder builder(*load);
    load->setOperand(
        0, builder.offset(address.base,
                          builder.binaryWith(Op::And, address.terms[0].index, period - 1)));
  }
}

/// The cycles of each iteration that go once the counter's low bits are known in each copy: masks
/// and shifts of it, and the variable shifts that those steer.
double cyclesInLowBits(Nest& nest, const Loop& loop, unsigned factor) {
  std::unordered_set<const Value*> known;
  double cycles = 0;
  for (const Instruction* load : periodicLookups(nest, loop, factor))
    cycles += 6 * nest.runs(load->block());
  for (Instruction* instruction : instructionsOf(loop)) {
    const Op op = instruction->op();
    if (!isPure(op) || op == Op::Phi || op == Op::Gep)
      continue;
    const auto* number = instruction->operands().back()->as<Number>();
    const auto isFixed = [&](Value* each) { return each->isConstant() || known.contains(each); };
    const bool takesBits =
        number != nullptr &&
        ((op == Op::And && number->value() < (factor & -factor)) ||
         (op == Op::LShr && number->value() < 8 && factor % (1U << number->toUnsigned()) == 0));
    const bool goes = takesBits && startsKnown(nest, loop, instruction->operand(0));
    if ((goes && op == Op::And) || std::ranges::all_of(instruction->operands(), isFixed))
      known.insert(instruction);
    if (goes || known.contains(instruction) ||
        (classOf(op) == OpClass::Shift && known.contains(instruction->operand(1))))
      cycles += costOf(*instruction).cycles * nest.runs(instruction->block());
  }
  return cycles;
}

/// What each further copy adds: the counters and the test are shared.
long bytesOfBody(Nest& nest, const Loop& loop) {
  long bytes = sizeOf(loop) - 4;
  for (Instruction* each : instructionsOf(loop))
    if (scev::isEvolving(each->type()) && nest.evolution().of(each)->isAffineIn(loop) &&
        (each->op() == Op::Phi || each->op() == Op::Gep || each->hasOneUse()))
      bytes -= costOf(*each).bytes;
  return std::max(bytes, 3L);
}

/// The cycles saved in a run of the program, with so many iterations to a trip.
using Saving = std::function<double(unsigned factor)>;

/// Returns 1 when no factor pays.
unsigned chooseFactor(Nest& nest, const Loop& loop, long mostGrowth, const Saving& savingAt) {
  const auto exit = constantExit(nest, loop);
  if (!exit || exit->block != loop.latch() || !loop.children().empty() || containsCall(loop))
    return 1;
  const unsigned trips = exit->count + 1;
  const long body = bytesOfBody(nest, loop);
  const auto growthAt = [&](unsigned factor) { return body * (factor - 1 + trips % factor); };

  // A loop that walks several pages needs a step that divides a page.
  // Where it may end early, the estimate of its iterations is only a guess.
  const double fewestTrips = loop.exits().size() > 1 ? 4 : 2;
  unsigned best = 1;
  double bestProfit = 0;
  for (unsigned factor = 2; factor <= std::min(nest.iterations(loop) / fewestTrips + 0.1, 16.0);
       factor += trips > 256 ? factor : 1) {
    const long growth = growthAt(factor);
    const double profit =
        savingAt(factor) - static_cast<double>(growth) * priceOfGrowth(nest.context, Turn::Last);
    if (growth <= std::min(mostGrowth, nest.context.growthBudget) && profit > bestProfit) {
      best = factor;
      bestProfit = profit;
    }
  }
  return best > 1 && spend(nest.context, growthAt(best), savingAt(best), Turn::Last) ? best : 1;
}

Changed unrollBy(Nest& nest, const Loop& loop, unsigned factor) {
  if (factor == 1)
    return Changed::No;
  nest.did(loop, "loops unrolled partly", fmt::format("this loop is unrolled {} times", factor));
  const unsigned leftOver = (constantExit(nest, loop)->count + 1) % factor;
  closeOverExits(loop, nest.dominators());
  if (leftOver != 0)
    peel(loop, leftOver, loop.latch());
  widen(loop, factor, loop.latch());
  return Changed::Yes;
}

Changed unrollForBits(Nest& nest, const Loop& loop) {
  constexpr long mostGrowth = 1100;
  const unsigned factor = chooseFactor(nest, loop, mostGrowth, [&](unsigned tried) {
    return cyclesInLowBits(nest, loop, tried) - cyclesInLowBits(nest, loop, 1);
  });
  if (factor > 1)
    foldPeriodicLookups(nest, loop, factor);
  return unrollBy(nest, loop, factor);
}

/// A branch back reaches only so far.
constexpr long mostGrowthForTests = 120;
constexpr double cyclesToTest = 5;

/// A walk of static arrays steps its index once for all the copies, with an addition at worst.
Changed unrollForOffsets(Nest& nest, const Loop& loop) {
  const auto walks = [&](Instruction* access) {
    return isAccess(*access) && nest.evolution().addressOf(*access)->recursIn(loop);
  };
  if (pointerOffsetsIn(nest, loop) != 0 || std::ranges::none_of(instructionsOf(loop), walks))
    return Changed::No;
  const auto overheadAt = [](double factor) {
    return (cyclesToTest + std::min(2 * factor, 8.0)) / factor;
  };
  const unsigned factor = chooseFactor(nest, loop, mostGrowthForTests, [&](unsigned tried) {
    return (overheadAt(1) - overheadAt(tried)) * nest.runs(loop.header());
  });
  return unrollBy(nest, loop, factor);
}

/// `previous = at` takes a copy each time round, but two iterations can swap the names instead.
Changed unrollForCopies(Nest& nest, const Loop& loop) {
  constexpr double cyclesToCopyByte = 6;
  double bytesCopied = 0;
  for (const Instruction* phi : loop.header()->phis())
    if (const Instruction* source = match(phi->incoming(loop.latch()), Op::Phi);
        source != nullptr && source != phi && source->block() == loop.header() &&
        phi->type().size() > 1)
      bytesCopied += phi->type().size();
  // Each way out may then have to copy.
  const double copiesSaved = nest.runs(loop.latch()) - nest.runs(loop.preheader());
  if (bytesCopied == 0 || !loop.children().empty() || containsCall(loop) ||
      sizeOf(loop) > mostGrowthForTests ||
      !spend(nest.context, sizeOf(loop), cyclesToCopyByte * bytesCopied * copiesSaved, Turn::Last))
    return Changed::No;
  nest.did(loop, "loops unrolled partly", "this loop is unrolled twice, to spare a copy");
  closeOverExits(loop, nest.dominators());
  widen(loop, 2, nullptr);
  return Changed::Yes;
}

Changed unrollForTests(Nest& nest, const Loop& loop) {
  const unsigned factor = chooseFactor(nest, loop, mostGrowthForTests, [&](unsigned tried) {
    return cyclesToTest * (1 - 1.0 / tried) * nest.runs(loop.header());
  });
  return factor > 1 ? unrollBy(nest, loop, factor) : unrollForCopies(nest, loop);
}

} // namespace

Changed unrollLoopsForBits(Function& function, PassContext& context) {
  return visitLoops(function, context, Order::InnerFirst, unrollForBits);
}

Changed unrollLoopsForOffsets(Function& function, PassContext& context) {
  return visitLoops(function, context, Order::InnerFirst, unrollForOffsets);
}

Changed unrollLoopsForTests(Function& function, PassContext& context) {
  return visitLoops(function, context, Order::InnerFirst, unrollForTests);
}

} // namespace brisk
