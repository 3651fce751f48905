/// Recognises loops that fill or copy private memory. As block operations their bytes may move in
/// any order, many to a step of the index, and the rows of a nest join up.
#include "analysis/alias.h"
#include "transform/loop/expander.h"
#include "transform/loop/passes.h"

#include <algorithm>

namespace brisk {

namespace {

using namespace loop;
using scev::Expr;

/// In bytes. Sizes are taken to be positive as an `int`.
constexpr long largestBlock = 0x8000;

/// A write that covers, over the loop's iterations, one unbroken run of bytes.
struct Run {
  Instruction* write;
  long size;             ///< Of each write.
  Value* byte = nullptr; ///< Of a fill.
  Instruction* read = nullptr;

  [[nodiscard]] Value* source() const { return read->operand(read == write ? 1 : 0); }
};

/// The byte that a value repeats, or null.
Value* repeatedByte(Context& context, Value* value) {
  const auto* number = value->as<Number>();
  if (number == nullptr)
    return value->type() == context.types.integer(8) ? value : nullptr;
  const mpz_class ones = scev::Interval::all(number->type().size() * 8).high / 255;
  return number->value() % ones == 0 ? context.integer(8, number->value() / ones) : nullptr;
}

class Fills {
public:
  Fills(Nest& nest, const Loop& loop, const ProgramFacts& facts)
      : nest_(nest), loop_(loop), facts_(facts), evolution_(nest.evolution()) {}

  Changed run() {
    const scev::TripCount trips = evolution_.tripCount(loop_);
    if (loop_.blocks().size() != 1 || !trips.exact || trips.exact->bits > 16 || !findRuns() ||
        !areApart() || !pays(trips))
      return Changed::No;
    const Expr count = evolution_.convert(trips.exact, 16, false, loop_.header());
    Expander expander(nest_);
    for (const Run& run : runs_)
      replace(run, count, expander);
    nest_.did(loop_, "fills and copies recognised",
              runs_[0].read != nullptr ? "this loop is a block copy" : "this loop is a block fill");
    return Changed::Yes;
  }

private:
  Expr addressOf(Value* pointer) { return evolution_.of(pointer, loop_.header()); }

  std::optional<Run> runOf(Instruction& write) {
    const auto* length = write.op() == Op::Store ? nullptr : write.operand(2)->as<Number>();
    if (!write.has(Flag::Private) || (write.op() != Op::Store && length == nullptr))
      return std::nullopt;
    Run run{&write, static_cast<long>(length != nullptr ? length->toUnsigned()
                                                        : write.accessType().size())};
    const Expr to = addressOf(write.operand(0));
    if (!to->recursIn(loop_) || !(to->step()->equals(run.size) || to->step()->equals(-run.size)))
      return std::nullopt;
    if (write.op() != Op::MemCopy && loop_.isInvariant(write.operand(1))) {
      run.byte = repeatedByte(nest_.function.context(), write.operand(1));
      return run.byte != nullptr ? std::optional(run) : std::nullopt;
    }
    run.read = write.op() == Op::MemCopy ? &write : match(write.operand(1), Op::Load);
    if (run.read == nullptr || write.op() == Op::MemSet || !run.read->has(Flag::Private) ||
        run.read->uses().size() > 1)
      return std::nullopt;
    const Expr from = addressOf(run.source());
    return from->recursIn(loop_) && from->step() == to->step() ? std::optional(run) : std::nullopt;
  }

  /// Succeeds if the loop touches memory in no other way.
  bool findRuns() {
    std::size_t loads = 0;
    for (Instruction& instruction : *loop_.header()) {
      if (instruction.op() == Op::Load) {
        ++loads;
      } else if (classOf(instruction.op()) == OpClass::Memory) {
        const auto run = instruction.op() == Op::Call ? std::nullopt : runOf(instruction);
        if (!run)
          return false;
        runs_.push_back(*run);
      }
    }
    const auto usesLoad = [](const Run& run) {
      return run.read != nullptr && run.read != run.write;
    };
    return !runs_.empty() && std::cmp_equal(loads, std::ranges::count_if(runs_, usesLoad));
  }

  bool areApart() {
    const auto meet = [&](Value* a, Value* b) {
      return facts_.mayShareObject(evolution_.baseOf(a), evolution_.baseOf(b));
    };
    for (const Run& written : runs_)
      for (const Run& other : runs_)
        if ((&other != &written && meet(written.write->operand(0), other.write->operand(0))) ||
            (other.read != nullptr && meet(written.write->operand(0), other.source())))
          return false;
    return true;
  }

  /// Short runs of bytes are as well served by the loop that they share.
  [[nodiscard]] bool pays(const scev::TripCount& trips) const {
    const bool isAllOfParent = loop_.parent() != nullptr && loop_.parent()->blocks().size() == 3;
    if (!trips.constant())
      return runs_.size() == 1 && runs_[0].size > 1 && *trips.most * runs_[0].size < largestBlock;
    const mpz_class bytes = (*trips.constant() + 1) * runs_[0].size;
    return bytes < largestBlock && (runs_.size() == 1 || isAllOfParent || bytes > 256);
  }

  void replace(const Run& run, Expr count, Expander& expander) {
    Instruction& entry = *loop_.preheader()->terminator();
    const auto lowest = [&](Value* pointer) {
      const Expr walk = addressOf(pointer);
      const bool rises = walk->step()->equals(run.size);
      return expander.expand(rises ? walk->start() : evolution_.atIteration(walk, count), entry,
                             evolution_.baseOf(pointer));
    };
    Value* to = lowest(run.write->operand(0));
    Value* size = expander.expand((count + 1) * run.size, entry);
    Builder builder(entry);
    builder.location = run.write->location;
    Instruction* operation = run.read != nullptr ? builder.memCopy(to, lowest(run.source()), size)
                                                 : builder.memSet(to, run.byte, size);
    operation->set(Flag::Private);
    run.write->erase();
  }

  Nest& nest_;
  const Loop& loop_;
  const ProgramFacts& facts_;
  scev::Evolution& evolution_;
  std::vector<Run> runs_;
};

} // namespace

Changed recogniseFills(Module& module, PassContext& context) {
  return visitLoops(module, context, Order::InnerFirst,
                    [](Nest& nest, const Loop& loop, const ProgramFacts& facts) {
                      return Fills(nest, loop, facts).run();
                    });
}

} // namespace brisk
