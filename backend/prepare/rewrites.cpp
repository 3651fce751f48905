#include "backend/prepare/rewrites.h"

#include "analysis/attributes/calls/library.h"
#include "backend/prepare/locals.h"
#include "ir/address.h"
#include "ir/builder.h"
#include "transform/utils/edit.h"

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

/// Whether it is worked out from constants and the addresses of locals alone.
bool isFixed(const Value* value) {
  const auto* instruction = value->as<Instruction>();
  if (instruction == nullptr || instruction->op() == Op::Alloca)
    return !value->is<Argument>();
  const bool isPure = instruction->op() == Op::Call
                          ? instruction->directCallee() != nullptr &&
                                instruction->directCallee()->has(Trait::Runtime)
                          : instruction->op() != Op::Phi && instruction->op() != Op::Load &&
                                !instruction->hasSideEffects();
  return isPure && std::ranges::all_of(instruction->operands(), isFixed);
}

/// Gives the user a copy of its own of each fixed value, made just before it.
void recomputeOperands(Instruction& user) {
  for (unsigned index = 0; index < user.operandCount(); ++index) {
    auto* original = user.operand(index)->as<Instruction>();
    if (original == nullptr || original->op() == Op::Alloca || !isFixed(original))
      continue;
    Instruction* copy = user.function().duplicate(*original);
    copy->moveBefore(user.op() == Op::Phi ? *user.blocks()[index]->terminator() : user);
    user.setOperand(index, copy);
    recomputeOperands(*copy);
    eraseIfDead(original);
  }
}

/// Lets an argument that is also a changing variable share that variable's place.
void readArgumentFromLocal(Argument& argument) {
  Instruction* store = homingStoreOf(argument);
  if (store == nullptr || !isUnaddressed(*store->pointer()) || isStoredOnce(*store->pointer()))
    return;
  Instruction* start = argument.function().entry()->first();
  while (start->op() == Op::Alloca)
    start = start->next();
  if (start != store)
    store->moveBefore(*start);
  Instruction* value = Builder(*store->next()).load(argument.type(), store->pointer());
  value->copyFlagsFrom(*store);
  argument.replaceAllUsesWith(value);
  store->setOperand(1, &argument);
  eraseIfDead(value);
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

void prepareForResumption(Function& function) {
  if (!facts::callsSetjmp(function))
    return;
  for (Instruction* instruction : function.instructions())
    if (!instruction->isErased() && !isFixed(instruction))
      recomputeOperands(*instruction);
  for (Argument* argument : function.arguments())
    readArgumentFromLocal(*argument);
}

} // namespace brisk::codegen
