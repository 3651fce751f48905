#include "analysis/attributes/calls/callees.h"
#include "analysis/constant_memory.h"
#include "analysis/cost.h"
#include "analysis/program_facts.h"
#include "ir/address.h"
#include "ir/builder.h"
#include "transform/interprocedural/passes.h"
#include "transform/utils/calls.h"

#include <algorithm>

namespace brisk {

namespace {

/// Comparing a pointer with more than one address takes as long as calling through it.
constexpr std::size_t mostCompared = 2;
constexpr std::int64_t mostTableEntries = 32;
/// What a direct call and its test take less than a call through a pointer.
constexpr long bytesSavedByName = 4;

/// A call through `table[index]`, with the function at each index that has one.
struct TableCall {
  Value* index;
  std::vector<std::pair<int, Function*>> entries;
};

std::optional<TableCall> asTableCall(const Instruction& call,
                                     const std::vector<Function*>& callees) {
  const Instruction* load = match(call.callee(), Op::Load);
  if (load == nullptr || !load->has(Flag::Private))
    return std::nullopt;
  const SplitAddress address = splitAddress(load->pointer());
  const Variable* table = asConstantData(address.base);
  if (table == nullptr || address.terms.size() != 1 || address.terms[0].scale <= 0)
    return std::nullopt;
  const auto [index, scale] = address.terms[0];
  const auto size = static_cast<std::int64_t>(table->valueType().size());
  if (size / scale > mostTableEntries)
    return std::nullopt;

  TableCall found{index, {}};
  for (std::int64_t offset = (address.constant % scale + scale) % scale; offset < size;
       offset += scale) {
    Value* entry = readConstant(*table, offset, load->type());
    if (std::ranges::contains(callees, entry))
      found.entries.emplace_back((offset - address.constant) / scale, entry->as<Function>());
  }
  return found.entries.empty() ? std::nullopt : std::optional(found);
}

void switchOnIndex(Instruction& call, const TableCall& table, std::vector<Function*> callees) {
  std::erase_if(callees, [&](const Function* callee) {
    return std::ranges::none_of(table.entries,
                                [&](const auto& entry) { return entry.second == callee; });
  });
  const CallSplitter splitter(call, callees);
  Builder builder(splitter.chooser(), call.location);
  Block* last = splitter.blockFor(table.entries.back().second);
  Instruction* choice = builder.switchOn(table.index, last);
  for (const auto& [index, callee] : table.entries)
    if (splitter.blockFor(callee) != last)
      choice->addPair(builder.integer(16, index), splitter.blockFor(callee));
}

void compareWithFirst(Instruction& call, const std::vector<Function*>& callees) {
  Value* target = call.callee();
  const CallSplitter splitter(call, callees);
  Builder builder(splitter.chooser(), call.location);
  builder.branch(builder.binary(Op::Eq, target, callees[0]), splitter.blockFor(callees[0]),
                 splitter.blockFor(callees[1]));
}

/// Whether it did.
bool makeDirect(Instruction& call, const std::vector<Function*>& callees, PassContext& context) {
  if (callees.size() == 1) {
    call.setOperand(0, callees.front());
    return true;
  }
  const long growth = (std::ssize(callees) - 1) * (costOf(call).bytes - bytesSavedByName);
  if (growth > context.growthBudget)
    return false;
  if (const std::optional<TableCall> table = asTableCall(call, callees))
    switchOnIndex(call, *table, callees);
  else if (callees.size() <= mostCompared)
    compareWithFirst(call, callees);
  else
    return false;
  context.growthBudget -= growth;
  return true;
}

} // namespace

Changed makeCallsDirect(Module& module, PassContext& context) {
  std::vector<Instruction*> indirect;
  for (const Function* function : module.definedFunctions())
    for (Instruction* call : function->instructions())
      if (call->op() == Op::Call && !call->callee()->isConstant())
        indirect.push_back(call);
  if (indirect.empty())
    return Changed::No;

  const ProgramFacts& facts = context.analyses.factsOf(module);
  auto changed = Changed::No;
  for (Instruction* call : indirect) {
    const std::optional<std::vector<Function*>> callees = facts.callees(*call);
    const auto fits = [&](const Function* callee) {
      return facts::entersAsDeclared(*call, *callee);
    };
    if (callees && std::ranges::all_of(*callees, fits) && makeDirect(*call, *callees, context)) {
      context.count("indirect calls made direct");
      changed = Changed::Yes;
    }
  }
  return changed;
}

} // namespace brisk
