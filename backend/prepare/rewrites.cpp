#include "backend/prepare/rewrites.h"

#include "analysis/attributes/calls/library.h"
#include "analysis/dominators.h"
#include "ir/address.h"
#include "ir/builder.h"

#include <algorithm>
#include <bit>

namespace brisk::codegen {

namespace {

/// Whether all that the getelementptr adds fits a byte, because its object or member is so small.
bool addsOnlyAByte(const Instruction& gep, const AddressOffset& offset) {
  if (offset.terms.size() != 1 || offset.constant < 0 || offset.constant >= offset.terms[0].scale)
    return false;
  if (gep.has(Flag::Inside))
    return gep.elementType().size() < 256;
  const auto* variable = gep.operand(0)->as<Variable>();
  return variable != nullptr && variable->isDefined() && variable->valueType().size() < 256;
}

/// Gives each use a value of its own, which `make` builds just before it.
void replaceUses(const std::vector<Use>& uses, auto&& make) {
  for (const Use& use : uses) {
    auto* user = use.user->as<Instruction>();
    Builder builder(user->op() == Op::Phi ? *user->blocks()[use.index]->terminator() : *user);
    user->setOperand(use.index, make(builder));
  }
}

void keepInMemory(Value& value, Instruction& afterDefinition) {
  const std::vector<Use> uses(value.uses().begin(), value.uses().end());
  Builder builder(afterDefinition);
  Instruction* cell = builder.local(value.type());
  cell->setName(value.name());
  builder.store(cell, &value)->set(Flag::Volatile);
  replaceUses(uses, [&](Builder& atUse) {
    Instruction* reload = atUse.load(value.type(), cell);
    reload->set(Flag::Volatile);
    return reload;
  });
}

/// A call that is resumed has a new frame, and has not run the code before that place.
void findLocalsAfresh(Function& function) {
  for (Instruction* address : function.instructions())
    if (const SplitAddress parts = splitAddress(address);
        address->op() == Op::Gep && parts.terms.empty() && match(parts.base, Op::Alloca) != nullptr)
      replaceUses({std::from_range, address->uses()}, [&](Builder& atUse) {
        return atUse.offset(parts.base, atUse.integer(16, parts.constant));
      });
}

} // namespace

bool exposeScales(Function& function) {
  bool changed = false;
  for (Instruction* gep : function.instructions()) {
    if (gep->op() != Op::Gep)
      continue;
    const AddressOffset offset = offsetOf(*gep);
    if (std::ranges::all_of(offset.terms, [](const ScaledIndex& term) {
          return std::has_single_bit(static_cast<std::uint64_t>(term.scale));
        }))
      continue;
    Builder builder(*gep);
    const unsigned bits = addsOnlyAByte(*gep, offset) ? 8 : 16;
    Value* pointer = gep->operand(0);
    for (const ScaledIndex& term : offset.terms) {
      Value* bytes = builder.binaryWith(Op::Mul, builder.resize(term.index, bits), term.scale);
      pointer = builder.offset(pointer, builder.resize(bytes, 16));
    }
    gep->replaceWith(builder.offset(pointer, builder.integer(16, offset.constant)));
    changed = true;
  }
  return changed;
}

void expandSelects(Function& function) {
  std::vector<Instruction*> instructions = function.instructions();
  for (Instruction* first : instructions) {
    if (first->isErased() || first->op() != Op::Select)
      continue;
    Value* condition = first->operand(0);
    Block* head = first->block();
    Block* join = head->splitBefore(*first);
    Block* otherwise = head->splitEdgeTo(*join);
    head->terminator()->erase();
    Builder(*head, first->location).branch(condition, join, otherwise);

    for (Instruction* select = first; select->op() == Op::Select && select->operand(0) == condition;
         select = join->firstNonPhi()) {
      Instruction* phi = Builder(*select).phi(select->type());
      for (const auto& [index, from] : {std::pair(1, head), std::pair(2, otherwise)}) {
        Value* input = select->operand(index);
        const Instruction* earlier = match(input, Op::Phi);
        phi->addPair(earlier && earlier->block() == join ? earlier->incoming(from) : input, from);
      }
      select->replaceWith(phi);
    }
  }
}

void protectFromLongjmp(Function& function) {
  if (!facts::callsSetjmp(function))
    return;
  findLocalsAfresh(function);
  const std::vector<Instruction*> instructions = function.instructions();
  std::vector<Instruction*> calls;
  std::ranges::copy_if(instructions, std::back_inserter(calls),
                       [](const Instruction* each) { return facts::returnsTwice(*each); });
  const Dominators dominators(function);
  const auto isUsedAfterACall = [&](const Value& value) {
    return std::ranges::any_of(value.uses(), [&](const Use& use) {
      const auto* user = use.user->as<Instruction>();
      const auto* definition = value.as<Instruction>();
      const Block* home = definition != nullptr ? definition->block() : function.entry();
      return user->block() != home || user->op() == Op::Phi ||
             std::ranges::any_of(calls, [&](const Instruction* call) {
               return call != user && call->block() == home && dominators.dominates(call, user) &&
                      (definition == nullptr || dominators.dominates(definition, call));
             });
    });
  };
  for (Instruction* value : instructions) {
    const bool precedesACall = std::ranges::any_of(
        calls, [&](const Instruction* call) { return dominators.dominates(value, call); });
    if (precedesACall && isUsedAfterACall(*value) && value->op() != Op::Alloca)
      keepInMemory(*value,
                   value->op() == Op::Phi ? *value->block()->firstNonPhi() : *value->next());
  }
  for (Argument* argument : function.arguments())
    if (isUsedAfterACall(*argument))
      keepInMemory(*argument, *function.entry()->first());
}

} // namespace brisk::codegen
