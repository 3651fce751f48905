#include "ir/verifier.h"

#include "ir/address.h"
#include "ir/control_flow.h"
#include "ir/operand_rules.h"
#include "ir/text/printer.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace brisk {

namespace {

/// What is wrong, or empty.
using Problem = std::string;

Problem checkOwner(const Value* value, const Module& module, const Function* function) {
  if (const auto address = asGlobalOffset(value))
    return &address->global->module() == &module ? "" : "it uses a global of another module";
  const auto* instruction = value->as<Instruction>();
  if (instruction != nullptr && instruction->isErased())
    return "it uses an erased instruction";
  const auto* argument = value->as<Argument>();
  if ((instruction != nullptr && &instruction->function() != function) ||
      (argument != nullptr && &argument->function() != function))
    return "it uses a value of another function";
  return {};
}

bool isCallable(Type type) {
  return type && type.isFunction() && (type.result().isScalar() || type.result().isVoid()) &&
         std::ranges::all_of(type.parameters(), &Type::isScalar);
}

Problem checkTypes(const Instruction& instruction, TypeGraph& types) {
  const OperandRules& rules = rulesOf(instruction.op());
  const std::size_t needed = rules.operands.size();
  if (instruction.operandCount() < needed ||
      (instruction.operandCount() > needed && rules.rest == Slot::Void))
    return fmt::format("it takes {} operand{}", needed, needed == 1 ? "" : "s");
  for (unsigned index = 0; index < instruction.operandCount(); ++index)
    if (const Type type = instruction.operand(index)->type();
        !fits(type, rules.operand(index), instruction, types))
      return fmt::format("operand {} cannot have the type {}", index + 1, spell(type));
  if (!fits(instruction.type(), rules.result, instruction, types))
    return fmt::format("its result cannot have the type {}", spell(instruction.type()));
  return {};
}

std::size_t blocksNeededBy(const Instruction& instruction) {
  switch (instruction.op()) {
  case Op::Jump: return 1;
  case Op::Branch: return 2;
  case Op::Switch:
  case Op::Phi: return instruction.operandCount();
  default: return 0;
  }
}

Problem checkReferences(const Instruction& instruction) {
  const Function& function = instruction.function();
  for (const Value* operand : instruction.operands())
    if (Problem problem = checkOwner(operand, function.module(), &function); !problem.empty())
      return problem;
  if (instruction.blocks().size() != blocksNeededBy(instruction))
    return fmt::format("it names {} blocks rather than {}", instruction.blocks().size(),
                       blocksNeededBy(instruction));
  for (const Block* block : instruction.blocks()) {
    if (block->isErased() || &block->function() != &function)
      return "it names a block that is not in the function";
    if (block == function.entry() && instruction.isTerminator())
      return "the entry block cannot be a target";
  }
  return {};
}

Problem checkCall(const Instruction& call) {
  const Type type = call.elementType();
  if (!isCallable(type))
    return "it needs the type of a function that takes and gives scalars";
  const auto parameters = type.parameters();
  if (call.arguments().size() < parameters.size() ||
      (call.arguments().size() > parameters.size() && !type.isVariadic()))
    return fmt::format("the number of arguments does not fit {}", spell(type));
  for (unsigned index = 0; index < parameters.size(); ++index)
    if (!call.arguments()[index]->type().agreesWith(parameters[index]))
      return fmt::format("argument {} must have the type {}", index + 1, spell(parameters[index]));
  return call.type().agreesWith(type.result()) ? "" : "its result is not that of its function type";
}

Problem checkPhi(const Instruction& phi) {
  if (phi.previous() != nullptr && phi.previous()->op() != Op::Phi)
    return "phis come first in their block";
  if (phi.block() == phi.function().entry())
    return "the entry block can have no phi";
  const auto idsOf = [](std::span<Block* const> blocks) {
    std::multiset<unsigned> ids;
    for (const Block* block : blocks)
      ids.insert(block->id());
    return ids;
  };
  return idsOf(phi.blocks()) == idsOf(phi.block()->predecessors())
             ? ""
             : "it needs exactly one input for each predecessor";
}

Problem checkCases(const Instruction& choice) {
  std::set<mpz_class> seen;
  for (const Value* operand : choice.operands().subspan(1))
    if (!operand->is<Number>() || !seen.insert(operand->as<Number>()->value()).second)
      return "its cases must be distinct numbers";
  return {};
}

Problem checkReturn(const Instruction& exit) {
  const Type result = exit.function().valueType().result();
  const bool fits = result.isVoid()
                        ? exit.operandCount() == 0
                        : exit.operandCount() == 1 && exit.operand(0)->type().agreesWith(result);
  return fits ? "" : fmt::format("the function returns {}", spell(result));
}

Problem checkCast(const Instruction& cast) {
  const Type from = cast.operand(0)->type();
  const Type to = cast.type();
  switch (cast.op()) {
  case Op::Trunc: return to.bits() < from.bits() ? "" : "its result must be narrower";
  case Op::ZExt:
  case Op::SExt: return to.bits() > from.bits() ? "" : "its result must be wider";
  case Op::Bitcast:
    return from.isFloat() != to.isFloat() && from.bits() == to.bits()
               ? ""
               : "it converts only between float and i32";
  default: return {};
  }
}

/// What the operand rules cannot state.
Problem checkOperation(const Instruction& instruction) {
  const Function& function = instruction.function();
  const Type element = instruction.elementType();
  switch (instruction.op()) {
  case Op::Phi: return checkPhi(instruction);
  case Op::Call: return checkCall(instruction);
  case Op::Switch: return checkCases(instruction);
  case Op::Return: return checkReturn(instruction);
  case Op::Gep:
    return element && offsetOf(instruction).selected ? "" : "its indices do not fit its type";
  case Op::Alloca:
    if (instruction.block() != function.entry())
      return "allocas belong in the entry block";
    return element && element.isSized() ? "" : "its type has no size";
  case Op::VarArgs: return function.valueType().isVariadic() ? "" : "the function is not variadic";
  default: return classOf(instruction.op()) == OpClass::Cast ? checkCast(instruction) : "";
  }
}

Problem checkBounds(const Value& value) {
  if (!value.bounds())
    return {};
  const bool mayHaveBounds =
      value.is<Argument>() || match(&value, Op::Load) != nullptr || match(&value, Op::Call);
  if (!mayHaveBounds || !value.type().isInteger())
    return "only integer arguments, loads and calls have bounds";
  return value.bounds()->min <= value.bounds()->max ? "" : "its bounds are empty";
}

Problem checkInstruction(const Instruction& instruction) {
  if (instruction.isTerminator() != (instruction.next() == nullptr))
    return "a block must end with its only terminator";
  if (instruction.has(Flag::Volatile) && instruction.has(Flag::Private))
    return "a volatile access is never private";
  Problem problem = checkReferences(instruction);
  if (problem.empty())
    problem = checkTypes(instruction, instruction.function().context().types);
  if (problem.empty())
    problem = checkOperation(instruction);
  return problem.empty() ? checkBounds(instruction) : problem;
}

/// `passed` marks the instructions that come earlier in the function.
Problem checkDominance(const Instruction& user, const DominatorTree& dominators,
                       const SideTable<Value, char>& passed) {
  const bool isPhi = user.op() == Op::Phi;
  for (unsigned index = 0; index < user.operandCount(); ++index) {
    const auto* definition = user.operand(index)->as<Instruction>();
    const Block* place = isPhi ? user.blocks()[index] : user.block();
    if (definition == nullptr || !dominators.isReachable(place->id()))
      continue;
    if (!dominators.dominates(definition->block()->id(), place->id()) ||
        (!isPhi && definition->block() == place && passed[definition] == 0))
      return fmt::format("operand {} is not defined on every path to it", index + 1);
  }
  return {};
}

Problem checkOutline(const Function& function) {
  const Type type = function.valueType();
  if (function.isDefined() && !isCallable(type))
    return "its parameters and result must be scalars";
  for (const Argument* argument : function.arguments()) {
    if (!argument->type().agreesWith(type.parameters()[argument->index()]))
      return "an argument's type differs from the function's";
    if (Problem problem = checkBounds(*argument); !problem.empty())
      return problem;
  }
  if (function.isDefined() && function.entry()->isErased())
    return "its entry block is erased";
  for (const Block* block : function.blocks())
    if (block->first() == nullptr)
      return "a block is empty";
  return {};
}

Problem checkVariable(const Variable& variable) {
  const Type type = variable.valueType();
  if (!variable.isDefined())
    return {};
  if (!type.isSized())
    return fmt::format("its type {} has no size", spell(type));
  std::uint64_t end = 0;
  for (unsigned index = 0; index < variable.relocations().size(); ++index) {
    const Relocation& relocation = variable.relocations()[index];
    if (relocation.offset < end)
      return "two of its addresses overlap";
    end = std::uint64_t{relocation.offset} + relocation.size();
    const Value* address = variable.operand(index);
    if (!address->isConstant() || !address->type().isPointer())
      return "it is initialised with something other than a constant address";
    if (Problem problem = checkOwner(address, variable.module(), nullptr); !problem.empty())
      return problem;
  }
  return std::max<std::uint64_t>(end, variable.bytes().size()) <= type.size()
             ? ""
             : "its initial content is larger than its type";
}

IrFault faultIn(const Global& global, const Problem& problem) {
  return {global.location, fmt::format("in @{}: {}", global.name(), problem)};
}

IrFault faultIn(const Instruction& instruction, const Problem& problem) {
  return {instruction.location, fmt::format("in @{}, at '{}': {}", instruction.function().name(),
                                            printInstruction(instruction), problem)};
}

} // namespace

std::optional<IrFault> verify(const Function& function) {
  if (const Problem problem = checkOutline(function); !problem.empty())
    return faultIn(function, problem);
  if (!function.isDefined())
    return std::nullopt;

  const std::vector<Instruction*> instructions = function.instructions();
  for (const Instruction* instruction : instructions)
    if (const Problem problem = checkInstruction(*instruction); !problem.empty())
      return faultIn(*instruction, problem);

  const DominatorTree dominators(controlFlowOf(function));
  SideTable<Value, char> passed;
  for (const Instruction* instruction : instructions) {
    if (const Problem problem = checkDominance(*instruction, dominators, passed); !problem.empty())
      return faultIn(*instruction, problem);
    passed[instruction] = 1;
  }
  return std::nullopt;
}

std::optional<IrFault> verify(const Module& module) {
  for (const Variable* variable : module.variables())
    if (const Problem problem = checkVariable(*variable); !problem.empty())
      return faultIn(*variable, problem);
  for (const Function* function : module.functions())
    if (auto fault = verify(*function))
      return fault;
  return std::nullopt;
}

} // namespace brisk
