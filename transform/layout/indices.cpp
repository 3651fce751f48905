#include "transform/layout/indices.h"

#include "analysis/attributes/calls/library.h"
#include "transform/utils/edit.h"
#include "transform/utils/ssa_updater.h"

#include <ranges>

namespace brisk::layout {
namespace {

void become(Instruction& instruction, Op op, Value* a, Value* b) {
  instruction.setOp(op);
  instruction.setOperand(0, a);
  instruction.setOperand(1, b);
}

/// Whether the instruction turns a difference in bytes into one in rows.
bool dividesByStride(const Instruction& instruction, int stride) {
  const Op op = instruction.op();
  const auto* by =
      op == Op::SDiv || op == Op::AShr ? instruction.operand(1)->as<Number>() : nullptr;
  return by != nullptr &&
         stride == (op == Op::SDiv ? by->value() : mpz_class(1) << by->toUnsigned());
}

void rewriteDifference(const Comparison& difference, const Plan& plan) {
  Instruction& instruction = *difference.instruction;
  Builder builder(instruction);
  Sum rows = plan.rowOf(difference.a);
  rows.add(plan.rowOf(difference.b), -1);
  Value* count = rows.emit(builder, 16);
  const int rest = plan.phasesOf(difference.a).first - plan.phasesOf(difference.b).first;
  for (const Use& use : std::ranges::to<std::vector>(instruction.uses()))
    if (auto& user = *use.user->as<Instruction>();
        rest == 0 && dividesByStride(user, plan.stride()))
      become(user, Op::Add, count, builder.integer(16, 0));
  become(instruction, Op::Add, builder.binaryWith(Op::Mul, count, plan.stride()),
         builder.integer(16, rest));
}

/// Within one row the phases decide, so different phases make an ordering strict or lax.
Op orderOfRows(const Comparison& comparison, const Plan& plan) {
  const Op op = comparison.instruction->op();
  if (comparison.a.isNull() || comparison.b.isNull())
    return op;
  const int lead = plan.phasesOf(comparison.a).first - plan.phasesOf(comparison.b).first;
  if (lead == 0)
    return op;
  const Op below = lead < 0 ? Op::ULe : Op::ULt;
  return op == Op::ULt || op == Op::ULe ? below : inverted(below);
}

void rewriteComparison(const Comparison& comparison, const Plan& plan) {
  Builder builder(*comparison.instruction);
  become(*comparison.instruction, orderOfRows(comparison, plan),
         plan.rowOf(comparison.a).emit(builder, plan.rowBits()),
         plan.rowOf(comparison.b).emit(builder, plan.rowBits()));
}

void replaceRelocations(Variable& variable, const std::map<unsigned, std::uint16_t>& indices) {
  const std::vector relocations(std::from_range, variable.relocations());
  const std::vector addresses(std::from_range, variable.operands());
  std::vector bytes(std::from_range, variable.bytes());
  bytes.resize(variable.valueType().size());
  for (const auto& [relocation, index] : indices) {
    bytes[relocations[relocation].offset] = index & 0xff;
    bytes[relocations[relocation].offset + 1] = index >> 8;
  }
  variable.define(std::move(bytes));
  variable.typeTree.clear();
  for (unsigned i = 0; i < relocations.size(); ++i)
    if (!indices.contains(i))
      variable.addRelocation(relocations[i], addresses[i]);
}

void retypeCall(Instruction& call) {
  const Type old = call.elementType();
  std::vector parameters(std::from_range, old.parameters());
  for (std::size_t i = 0; i < parameters.size(); ++i)
    if (!parameters[i].agreesWith(call.arguments()[i]->type()))
      parameters[i] = call.arguments()[i]->type();
  call.setElementType(call.function().context().types.function(call.type(), parameters,
                                                               old.isVariadic(), old.convention()));
}

} // namespace

void IndexWriter::respell(const Region& region, const Spelling& spelling) {
  for (unsigned number = 0; number < region.holders.size(); ++number) {
    const Type type = module_.context().types.integer(spelling.bitsOf(number));
    for (Value* value : region.holders[number].values) {
      value->setType(type);
      value->setBounds(std::nullopt);
      if (const auto* argument = value->as<Argument>())
        argument->function().setResultType(argument->function().valueType().result());
    }
    for (Function* function : region.holders[number].functions)
      function->setResultType(type);
  }
  for (const auto& [use, pointer, holder] : region.transfers) {
    const Sum index = spelling.indexFor(holder, pointer);
    const unsigned bits = spelling.bitsOf(holder);
    auto* user = use.user->as<Instruction>();
    if (user == nullptr) {
      constants_[use.user->as<Variable>()][use.index] = index.constant & ((1 << bits) - 1);
      continue;
    }
    Builder builder(siteOfUse(use));
    user->setOperand(use.index, pointer.base->is<Undefined>()
                                    ? module_.context().undefined(builder.integerType(bits))
                                    : index.emit(builder, bits));
  }
}

void IndexWriter::respell(const Plan& plan) {
  respell(plan.region(), {[&](unsigned holder) { return plan.bitsOf(holder); },
                          [&](unsigned holder, const Pointer& pointer) {
                            return plan.indexFor(holder, pointer);
                          }});
  for (const Comparison& comparison : plan.region().comparisons) {
    if (comparison.instruction->op() == Op::PtrDiff)
      rewriteDifference(comparison, plan);
    else
      rewriteComparison(comparison, plan);
  }
}

void IndexWriter::finish() {
  for (Variable* variable : module_.variables())
    if (!constants_[variable].empty())
      replaceRelocations(*variable, constants_[variable]);
  for (const Function* function : module_.definedFunctions())
    for (Instruction* instruction : function->instructions())
      if (instruction->op() == Op::Call && facts::libraryCallee(*instruction) == nullptr)
        retypeCall(*instruction);
}

void eraseDeadAddresses(const Module& module) {
  for (const Function* function : module.definedFunctions())
    for (Instruction* instruction : function->instructions())
      if (!instruction->isErased() &&
          (instruction->op() == Op::Gep || instruction->op() == Op::Alloca))
        eraseIfDead(instruction);
}

} // namespace brisk::layout
