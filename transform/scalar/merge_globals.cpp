/// Keeps one copy of equal functions and of equal constants, where no pointer can tell.
#include "analysis/constant_memory.h"
#include "analysis/program_facts.h"
#include "transform/scalar/passes.h"
#include "transform/utils/edit.h"

#include <algorithm>
#include <map>

namespace brisk {

namespace {

/// Whether the program only reads or calls through the pointer, and so cannot learn its value.
bool hidesItsAddress(const Value& pointer) {
  return std::ranges::all_of(pointer.uses(), [](Use use) {
    const auto* user = use.user->as<Instruction>();
    if (use.user->is<Address>() || (user != nullptr && user->op() == Op::Gep))
      return hidesItsAddress(*use.user);
    return user != nullptr &&
           (user->op() == Op::Load || (user->op() == Op::Call && use.index == 0) ||
            (user->op() == Op::MemCopy && use.index == 1));
  });
}

/// C lets string literals share their bytes.
bool mayShareAddress(const Global& global) {
  return global.isDefined() && global.linkage == Linkage::Internal && global.segment.empty() &&
         !global.isZeroPage() && (global.name().starts_with("string.") || hidesItsAddress(global));
}

/// A body as numbers, equal for two functions exactly when they do the same in the same way.
std::vector<std::uintptr_t> spellingOf(const Function& function) {
  std::vector<std::uintptr_t> words{function.valueType().id(), function.has(Trait::SignedResult)};
  for (const Instruction* instruction : function.instructions()) {
    words.insert(words.end(), {static_cast<unsigned>(instruction->op()), instruction->id(),
                               instruction->type().id(),
                               instruction->elementType() ? instruction->elementType().id() + 1 : 0,
                               instruction->operandCount(), instruction->block()->id()});
    for (const Flag flag :
         {Flag::Volatile, Flag::Private, Flag::Delay, Flag::OnStack, Flag::ReturnsTwice})
      words.push_back(instruction->has(flag) ? 1 : 0);
    for (const Value* operand : instruction->operands())
      words.push_back(operand == &function    ? 0
                      : operand->isConstant() ? reinterpret_cast<std::uintptr_t>(operand)
                                              : 2 * operand->id() + 1);
    std::ranges::transform(instruction->blocks(), std::back_inserter(words), &Block::id);
  }
  return words;
}

void absorb(Function& kept, Function& dropped) {
  for (Argument* argument : kept.arguments())
    if (argument->bounds() != dropped.argument(argument->index())->bounds())
      argument->setBounds(std::nullopt);
  const std::vector<Instruction*> twins = dropped.instructions();
  auto twin = twins.begin();
  for (Instruction* instruction : kept.instructions())
    keepCommonFacts(*instruction, **twin++);
  dropped.replaceWith(kept);
}

std::vector<Global*> mergeFunctions(const Module& module, AnalysisCache& analyses) {
  std::map<std::vector<std::uintptr_t>, Function*> bySpelling;
  std::vector<std::pair<Function*, Function*>> pairs;
  for (Function* function : module.definedFunctions())
    if (mayShareAddress(*function) && !function->has(Trait::Assembly))
      if (const auto [first, isNew] = bySpelling.try_emplace(spellingOf(*function), function);
          !isNew)
        pairs.emplace_back(first->second, function);
  if (pairs.empty())
    return {};
  // A function that serves an interrupt too would have to be re-entrant.
  const ProgramFacts& facts = analyses.factsOf(module);
  std::erase_if(pairs, [&](const auto& pair) {
    return facts.contexts(*pair.first).interrupt || facts.contexts(*pair.second).interrupt;
  });
  std::vector<Global*> dropped;
  for (const auto& [kept, twin] : pairs) {
    absorb(*kept, *twin);
    dropped.push_back(twin);
  }
  return dropped;
}

void redirect(Variable& from, Variable& to, int offset) {
  for (const Use use : std::vector(std::from_range, from.uses())) {
    if (auto* address = use.user->as<Address>())
      address->replaceAllUsesWith(to.at(offset + address->offset()));
    else
      use.user->setOperand(use.index, to.at(offset));
  }
}

/// Read backwards, a constant that ends another is a prefix of it, and sorts just before it.
std::vector<Global*> mergeConstants(const Module& module) {
  std::vector<std::pair<std::vector<std::uint8_t>, Variable*>> constants;
  for (Variable* variable : module.variables()) {
    if (asConstantData(variable) == nullptr || !variable->relocations().empty() ||
        !mayShareAddress(*variable))
      continue;
    std::vector bytes(variable->bytes().begin(), variable->bytes().end());
    bytes.resize(std::max<std::size_t>(bytes.size(), variable->valueType().size()));
    std::ranges::reverse(bytes);
    constants.emplace_back(std::move(bytes), variable);
  }
  std::ranges::stable_sort(constants, std::greater{},
                           [](const auto& each) -> const auto& { return each.first; });
  std::vector<Global*> dropped;
  for (std::size_t longer = 0, index = 1; index < constants.size(); ++index) {
    const auto& [host, kept] = constants[longer];
    const auto& [bytes, variable] = constants[index];
    // Within 256 bytes, an index stays a byte.
    const bool fits = host.size() <= 256 || host.size() == bytes.size();
    if (fits && std::ranges::starts_with(host, bytes)) {
      redirect(*variable, *kept, static_cast<int>(host.size() - bytes.size()));
      dropped.push_back(variable);
    } else {
      longer = index;
    }
  }
  return dropped;
}

Changed eraseMerged(Module& module, const std::vector<Global*>& merged, PassContext& context) {
  module.erase(merged);
  return counted(context, "equal functions and constants merged", std::ssize(merged));
}

} // namespace

Changed mergeEqualFunctions(Module& module, PassContext& context) {
  auto changed = Changed::No;
  // Merging callees may make their callers equal.
  while (eraseMerged(module, mergeFunctions(module, context.analyses), context) == Changed::Yes)
    changed = Changed::Yes;
  return changed;
}

Changed mergeEqualConstants(Module& module, PassContext& context) {
  return eraseMerged(module, mergeConstants(module), context);
}

} // namespace brisk
