/// Chooses the slices whose tables save the most cycles for their bytes.
#include "analysis/cost.h"
#include "analysis/subscripts.h"
#include "ir/segments.h"
#include "transform/interprocedural/passes.h"
#include "transform/interprocedural/tables/evaluator.h"
#include "transform/interprocedural/tables/linearity.h"
#include "transform/interprocedural/tables/lookup.h"
#include "transform/utils/data.h"
#include "transform/utils/edit.h"
#include "transform/utils/profile.h"

#include <algorithm>
#include <ranges>

namespace brisk {

namespace {

using namespace tables;

constexpr unsigned mostEntries = 256;
/// Estimates of cost are rough, and smaller gains may be losses.
constexpr double leastCyclesSaved = 6;
/// How many places a table is hoped to serve, before they are all known.
constexpr double hopedForSharing = 8;
/// Before a slice is run: what a call in it is taken to cost, and the least that its table will.
constexpr double hopedForCyclesOfCall = 1000;
constexpr double fewestTableBytes = 16;

struct Candidate {
  Slice slice;
  Lookup lookup;
  std::vector<Instruction*> freed;
  std::vector<Block*> loop; ///< The one whose result it is, if any.
  double cyclesSaved;       ///< In a run of the program.
};

/// The members that nothing needs once the root is looked up.
std::vector<Instruction*> freedBy(const Slice& slice) {
  std::vector<Instruction*> freed = slice.members;
  for (std::size_t before = 0; std::exchange(before, freed.size()) != freed.size();) {
    const std::vector<Instruction*> assumed = freed;
    const auto isFreed = [&](const Value* value) { return std::ranges::contains(assumed, value); };
    const bool keepsPhi = std::ranges::any_of(slice.members, [&](const Instruction* member) {
      return member->op() == Op::Phi && !isFreed(member);
    });
    std::erase_if(freed, [&](const Instruction* member) {
      if (member->isTerminator())
        return keepsPhi;
      return member != slice.root && !std::ranges::all_of(member->uses(), isFreed, &Use::user);
    });
  }
  return freed;
}

/// The first of some consecutive bit patterns, and how many there are.
struct Domain {
  std::uint64_t first;
  std::uint64_t span; ///< One less than their number.
};

Domain domainOf(const Range& range) {
  const std::uint64_t signedSpan =
      static_cast<std::uint64_t>(range.signedMax()) - range.signedMin();
  const std::uint64_t unsignedSpan = range.unsignedMax() - range.unsignedMin();
  const std::uint64_t least = std::min(signedSpan, unsignedSpan);
  // Starting from zero saves a subtraction.
  if (range.unsignedMax() < mostEntries && range.unsignedMax() <= 2 * least)
    return {0, range.unsignedMax()};
  return {unsignedSpan == least ? range.unsignedMin() : range.signedMin() & lowBits(range.bits()),
          least};
}

bool isLinear(const Instruction* member) {
  const Op op = member->op();
  return op == Op::ZExt || op == Op::Add || op == Op::Sub ||
         ((op == Op::Mul || op == Op::Shl) && member->operand(1)->isConstant());
}

bool onlyIndexesLargeArrays(const Value& offset) {
  return std::ranges::all_of(offset.uses(), [&](Use use) {
    const auto& user = *use.user->as<Instruction>();
    if (user.op() != Op::Gep)
      return user.op() == Op::Add && onlyIndexesLargeArrays(user);
    const Value* base = user.operand(0);
    return (base->is<Number>() || sizeOfObject(base).value_or(0) > mostEntries) &&
           std::ranges::all_of(user.uses(), isAccessThrough);
  });
}

/// A table of rows' addresses, which comes later, has the base added already.
bool findsRow(const Slice& slice) {
  return slice.root->type().bits() == 16 && std::ranges::all_of(slice.members, isLinear) &&
         onlyIndexesLargeArrays(*slice.root);
}

class Prospector {
public:
  Prospector(FunctionAnalyses& known, const ProgramFacts& facts, const Profile& profile)
      : known_(&known), slicer_(known, facts), profile_(&profile),
        leastYield_(profile.leastYield() / hopedForSharing) {}

  /// Later roots come first, since their slices take in earlier ones.
  void run(std::vector<Candidate>& candidates) {
    SideTable<Value, char> isFreed;
    const auto consider = [&](std::vector<Slice> slices) {
      if (std::optional<Candidate> found = bestOf(std::move(slices))) {
        for (const Instruction* member : found->freed)
          isFreed[member] = 1;
        candidates.push_back(std::move(*found));
      }
    };
    const std::vector<Block*>& blocks = slicer_.dominators().order();
    for (auto block : std::views::reverse(blocks)) {
      const Loop* loop = slicer_.loops().loopOf(block);
      if (loop != nullptr && loop->blocks().back() == block && isFreed[block->last()] == 0)
        consider(slicer_.slicesOf(*loop));
      for (Instruction* root = block->last(); root != nullptr; root = root->previous())
        if (isTabulable(root->type()) && isFreed[root] == 0 && root->op() != Op::ZExt)
          consider(slicer_.slicesOf(*root));
    }
  }

private:
  static bool isTabulable(Type type) { return type.isInteger() && type.bits() <= 32; }

  /// The largest slice that can be looked up by value, or else by bytes.
  std::optional<Candidate> bestOf(std::vector<Slice> slices) {
    std::ranges::reverse(slices);
    for (const Slice& slice : slices) {
      const std::vector<Instruction*> freed = freedBy(slice);
      if (!isTabulable(slice.root->type()) || !mayPay(slice, freed) || stepsWithLoop(slice) ||
          findsRow(slice))
        break;
      const Domain domain = domainOf(rangeOfInput(slice));
      if (domain.span < mostEntries)
        return weigh(slice, freed, domain);
      if (slice.exit && isTabulable(slice.input->type()) && slice.input->type().bits() % 8 == 0 &&
          isAffine(slice, slicer_))
        return weigh(slice, freed, std::nullopt);
    }
    return std::nullopt;
  }

  /// A multiple of an innermost loop's counter is quicker to step than to look up.
  [[nodiscard]] bool stepsWithLoop(const Slice& slice) const {
    const Loop* loop = slicer_.loops().loopOf(slice.root->block());
    const Instruction* counter = match(slice.input, Op::Phi);
    if (loop == nullptr || !loop->children().empty() || counter == nullptr ||
        counter->block() != loop->header())
      return false;
    const auto isStep = [&](const Value* next) {
      const Instruction* sum = match(next, Op::Add);
      return sum != nullptr && sum->operand(0) == counter && sum->operand(1)->isConstant();
    };
    return std::ranges::any_of(counter->operands(), isStep) &&
           std::ranges::all_of(slice.members, isLinear);
  }

  /// A rough test that spares most slices their evaluation.
  [[nodiscard]] bool mayPay(const Slice& slice, const std::vector<Instruction*>& freed) const {
    double cycles = 0;
    for (const Instruction* member : freed)
      cycles += member->op() == Op::Call ? profile_->runsOf(member->block()) * hopedForCyclesOfCall
                                         : profile_->runsOf(member->block()) *
                                               static_cast<double>(costOf(*member).cycles);
    const double lookUp =
        leastCyclesSaved + static_cast<double>(Lookup::cyclesPerPlane * slice.root->type().size());
    return cycles - lookUp * runsOf(slice) > leastYield_ * fewestTableBytes;
  }

  [[nodiscard]] double runsOf(const Slice& slice) const {
    const Block* block = slice.root->block();
    if (slice.exit)
      block = slicer_.dominators().parent(slicer_.loops().loopOf(block)->header());
    return profile_->runsOf(block);
  }

  Range rangeOfInput(const Slice& slice) {
    if (slice.input->type().bits() > 64)
      return Range::full(64);
    const Block* top = slice.root->block();
    for (const Instruction* member : slice.members)
      top = slicer_.dominators().commonDominator(top, member->block());
    return known_->ranges().at(slice.input, top);
  }

  std::optional<Candidate> weigh(const Slice& slice, const std::vector<Instruction*>& freed,
                                 std::optional<Domain> domain) const {
    Evaluator evaluator(slice, slicer_, freed);
    const Sampler sample = [&](std::uint64_t input) { return evaluator.run(input); };
    const unsigned bits = slice.root->type().bits();
    const std::optional<Lookup> lookup =
        domain ? Lookup::byValue(sample, bits, domain->first, domain->span + 1)
               : Lookup::byBytes(sample, bits, slice.input->type().bits());
    const double saved = lookup ? evaluator.cycles() - static_cast<double>(lookup->cycles()) : 0;
    if (saved < leastCyclesSaved)
      return std::nullopt;
    const Loop* loop = slice.exit ? slicer_.loops().loopOf(slice.root->block()) : nullptr;
    return Candidate{slice, *lookup, freed, loop ? loop->blocks() : std::vector<Block*>{},
                     saved * runsOf(slice)};
  }

  FunctionAnalyses* known_;
  Slicer slicer_;
  const Profile* profile_;
  double leastYield_;
};

/// The candidates that need the same tables stand or fall together.
struct Offer {
  long bytes = 0;
  double cyclesSaved = 0;
  bool isTaken = false;

  [[nodiscard]] double yield() const { return yieldOf(cyclesSaved, bytes); }
};

std::map<std::vector<Table>, Offer> chooseAmong(const std::vector<Candidate>& candidates,
                                                double leastYield, PassContext& context) {
  std::map<std::vector<Table>, Offer> offers;
  for (const Candidate& candidate : candidates) {
    Offer& offer = offers[candidate.lookup.tables()];
    offer.cyclesSaved += candidate.cyclesSaved;
    offer.bytes += candidate.lookup.cycles();
    for (const Instruction* member : candidate.freed)
      offer.bytes -= costOf(*member).bytes;
  }
  std::vector<Offer*> ranked;
  for (auto& [needed, offer] : offers) {
    for (const Table& table : needed)
      offer.bytes += static_cast<long>(table.size());
    ranked.push_back(&offer);
  }
  std::ranges::stable_sort(ranked, std::greater{}, &Offer::yield);
  long allowance = context.growthBudget * 3 / 4;
  for (Offer* offer : ranked) {
    offer->isTaken =
        offer->bytes <= 0 || (offer->bytes <= allowance && offer->yield() >= leastYield);
    if (offer->isTaken) {
      allowance -= offer->bytes;
      context.growthBudget -= offer->bytes;
    }
  }
  return offers;
}

/// Returns the block that holds the look-up.
Block* install(const Candidate& candidate, std::map<Table, Variable*>& placed) {
  Instruction* root = candidate.slice.root;
  const std::optional<Edge>& exit = candidate.slice.exit;
  Function& function = root->function();
  const auto place = [&](const Table& table) {
    Variable*& variable = placed[table];
    if (variable == nullptr)
      variable = addConstantBytes(function.module(), function.name() + ".table", table);
    return variable;
  };
  Instruction* position = root->op() == Op::Phi ? root->block()->firstNonPhi() : root;
  if (exit)
    position = exit->from->splitEdgeTo(*exit->to)->last();
  Builder builder(*position);
  builder.location = root->location;
  Value* result = candidate.lookup.emit(builder, candidate.slice.input, place);
  for (const Use use : std::ranges::to<std::vector>(root->uses()))
    if (!exit || !candidate.slice.contains(use.user))
      use.user->setOperand(use.index, result);
  return position->block();
}

/// Running it for the table proved that it ends, which no later pass may be able to.
void bypassLoop(const std::vector<Block*>& loop, Block* after) {
  const auto isInside = [&](const Block* block) { return std::ranges::contains(loop, block); };
  const auto isUserInside = [&](Use use) { return isInside(use.user->as<Instruction>()->block()); };
  for (const Block* block : loop)
    for (const Instruction& instruction : *block)
      if (!std::ranges::all_of(instruction.uses(), isUserInside))
        return;
  Block* header = loop.front();
  for (Block* from : std::ranges::to<std::vector>(header->predecessors())) {
    if (!isInside(from)) {
      header->removePhiInputs(from);
      from->last()->replaceBlock(header, after);
    }
  }
}

/// Calls go too, for the same reason.
void eraseFreed(const Candidate& candidate) {
  for (Instruction* member : candidate.freed)
    if (!member->isErased() && !member->isTerminator() && member->isUnused())
      member->erase();
}

} // namespace

Changed tabulateComputations(Module& module, PassContext& context) {
  const ProgramFacts& facts = context.analyses.factsOf(module);
  const Profile profile(module, context);
  std::vector<Candidate> candidates;
  for (const Function* function : module.definedFunctions())
    if (!isNamedSegment(function->segment))
      Prospector(*context.analyses.of(*function), facts, profile).run(candidates);

  const auto offers = chooseAmong(candidates, profile.leastYield(), context);
  std::map<Table, Variable*> placed;
  std::vector<std::pair<const Candidate*, Block*>> installed;
  for (const Candidate& candidate : candidates) {
    const Offer& offer = offers.at(candidate.lookup.tables());
    const SourceLocation where = candidate.slice.root->location;
    if (!offer.isTaken) {
      context.diagnostics.remark(where, "a table for this is not worth its {} bytes", offer.bytes);
      continue;
    }
    context.diagnostics.remark(where, "this is looked up in a table");
    context.count("computations tabulated");
    installed.emplace_back(&candidate, install(candidate, placed));
  }
  for (const auto& [candidate, block] : installed) {
    if (candidate->loop.empty())
      eraseFreed(*candidate);
    else
      bypassLoop(candidate->loop, block);
  }
  for (Function* function : module.definedFunctions())
    eraseUnreachableBlocks(*function);
  return installed.empty() ? Changed::No : Changed::Yes;
}

} // namespace brisk
