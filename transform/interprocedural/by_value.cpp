/// Reading through a pointer costs more than reading a parameter, and taking a local's address
/// keeps it in memory.
#include "analysis/program_facts.h"
#include "ir/address.h"
#include "transform/interprocedural/passes.h"
#include "transform/interprocedural/signature.h"
#include "transform/utils/data.h"
#include "transform/utils/edit.h"

#include <algorithm>

namespace brisk {

namespace {

/// Each byte costs every call a load and a store, against two for the pointer.
constexpr unsigned mostBytesPassed = 4;

using LoadsByOffset = std::map<std::int64_t, std::vector<Instruction*>>;

/// Whether private loads at constant offsets are all that the pointer is used for.
bool collectLoads(const Value& pointer, LoadsByOffset& loads) {
  return std::ranges::all_of(pointer.uses(), [&](Use use) {
    if (const Instruction* gep = match(use.user, Op::Gep))
      return offsetOf(*gep).terms.empty() && collectLoads(*gep, loads);
    Instruction* load = match(use.user, Op::Load);
    if (load == nullptr || !load->has(Flag::Private))
      return false;
    std::vector<Instruction*>& peers = loads[splitAddress(load->pointer()).constant];
    peers.push_back(load);
    return load->type().agreesWith(peers.front()->type());
  });
}

/// The caller must be able to read the bytes cheaply and safely, and the call leave them alone.
bool canPass(const Instruction& call, Value* pointer, const ProgramFacts& facts) {
  const SplitAddress address = splitAddress(pointer);
  return address.terms.empty() &&
         (address.base->is<Variable>() || match(address.base, Op::Alloca)) &&
         !facts.mayWrite(call, pointer);
}

std::optional<LoadsByOffset> promotableLoads(const Argument& argument, const ProgramFacts& facts) {
  LoadsByOffset loads;
  if (!argument.type().isPointer() || !collectLoads(argument, loads) || loads.empty())
    return std::nullopt;
  unsigned bytes = 0;
  for (const auto& entry : loads)
    bytes += entry.second.front()->type().size();
  const auto isFit = [&](const Instruction* call) {
    return canPass(*call, call->arguments()[argument.index()], facts);
  };
  if (bytes > mostBytesPassed || !std::ranges::all_of(callsOf(argument.function()), isFit))
    return std::nullopt;
  return loads;
}

void promote(Argument& pointer, const LoadsByOffset& loads) {
  for (const auto& entry : loads) {
    const Type type = entry.second.front()->type();
    Argument* value =
        appendParameter(pointer.function(), type, [&](Builder& builder, Instruction& call) {
          Value* place =
              builder.offset(call.arguments()[pointer.index()], builder.integer(16, entry.first));
          return loadPrivate(builder, type, place);
        });
    value->setName(pointer.name());
    for (Instruction* load : entry.second) {
      load->replaceAllUsesWith(value);
      eraseIfDead(load);
    }
  }
  pointer.replaceAllUsesWith(pointer.function().context().undefined(pointer.type()));
  removeParameter(pointer);
}

} // namespace

Changed passByValue(Module& module, PassContext& context) {
  const ProgramFacts& facts = context.analyses.factsOf(module);
  auto changed = Changed::No;
  for (const Function* function : module.definedFunctions()) {
    if (!hasFreeSignature(*function))
      continue;
    for (Argument* argument : function->arguments()) {
      if (const std::optional<LoadsByOffset> loads = promotableLoads(*argument, facts)) {
        promote(*argument, *loads);
        context.count("arguments passed by value");
        changed = Changed::Yes;
      }
    }
  }
  return changed;
}

} // namespace brisk
