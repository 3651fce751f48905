/// A call that only reads private memory gives the same result until something writes there.
#include "analysis/attributes/calls/effects.h"
#include "analysis/loops.h"
#include "analysis/program_facts.h"
#include "transform/memory/passes.h"
#include "transform/utils/edit.h"

#include <algorithm>

namespace brisk {

namespace {

constexpr int mostInstructionsPassed = 200;

class CallReuser {
public:
  CallReuser(const ProgramFacts& facts, PassContext& context) : facts_(facts), context_(context) {}

  Changed run(const Function& function) {
    std::vector<Instruction*> queries = function.instructions();
    std::erase_if(queries, [&](const Instruction* each) { return !isQuery(*each); });
    if (queries.empty())
      return Changed::No;
    const Loops loops{Dominators(function)};
    long reused = 0;
    for (Instruction* call : queries)
      if (reuseEarlier(*call) || hoist(*call, loops.loopOf(call->block())))
        ++reused;
    return counted(context_, "calls without effects hoisted or reused", reused);
  }

private:
  [[nodiscard]] bool isQuery(const Instruction& call) const {
    return call.directCallee() != nullptr && !call.isUnused() && !facts_.touchesShared(call) &&
           facts_.effects(call).writes.isEmpty();
  }

  [[nodiscard]] bool disturbs(const Instruction& other, const Instruction& call) const {
    if (other.op() == Op::Call) {
      const facts::Region& written = facts_.effects(other).writes;
      facts::BitSet common = written.objects;
      common.intersect(facts_.effects(call).reads.objects);
      return written.isEverything || common != facts::BitSet{};
    }
    return std::ranges::any_of(facts::accessesOf(other), [&](const facts::Access& access) {
      return access.writes && facts_.mayRead(call, access.pointer);
    });
  }

  bool reuseEarlier(Instruction& call) const {
    Instruction* earlier = &call;
    for (int passed = 0; passed < mostInstructionsPassed; ++passed) {
      const auto from = earlier->block()->predecessors();
      if (earlier->previous() == nullptr && from.size() != 1)
        break;
      earlier = earlier->previous() != nullptr ? earlier->previous() : from[0]->last();
      if (earlier == &call || disturbs(*earlier, call))
        break;
      if (earlier->directCallee() != nullptr &&
          std::ranges::equal(earlier->operands(), call.operands())) {
        keepCommonFacts(*earlier, call);
        call.replaceWith(earlier);
        return true;
      }
    }
    return false;
  }

  /// Only a call that entering the loop leads straight to is moved, so none is made on
  /// speculation.
  bool hoist(Instruction& call, const Loop* loop) const {
    const auto isInvariant = [&](const Value* value) { return loop->isInvariant(value); };
    if (loop == nullptr || call.block() != loop->header() || loop->preheader() == nullptr ||
        !std::ranges::all_of(call.operands(), isInvariant))
      return false;
    for (const Instruction* before = call.previous(); before; before = before->previous())
      if (before->hasSideEffects() && !before->has(Flag::Private))
        return false;
    for (const Block* block : loop->blocks())
      for (const Instruction& other : *block)
        if (disturbs(other, call))
          return false;
    context_.diagnostics.remark(call.location, "'{}' is called once, before this loop",
                                call.callee()->name());
    call.moveBefore(*loop->preheader()->last());
    return true;
  }

  const ProgramFacts& facts_;
  PassContext& context_;
};

} // namespace

Changed reuseCalls(Module& module, PassContext& context) {
  const ProgramFacts& facts = context.analyses.factsOf(module);
  auto changed = Changed::No;
  for (const Function* function : module.definedFunctions())
    changed |= CallReuser(facts, context).run(*function);
  return changed;
}

} // namespace brisk
