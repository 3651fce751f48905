#include "analysis/type_tree/inference.h"

#include "analysis/type_tree/memory.h"
#include "analysis/type_tree/text.h"
#include "ir/text/printer.h"

#include <fmt/core.h>

#include <set>
#include <unordered_map>

namespace brisk {
namespace {

using enum ByteKind;
using facts::Purpose;

/// A longer copy is taken to repeat what its start shows.
constexpr int longestCopy = 256;

int sizeOf(const Value* value) { return value->type().size(); }

/// A value's type decides for pointers and floats. An integer may carry any bytes.
ByteKind evidentKind(const Value* value) {
  return value->type().isPointer() ? Pointer : value->type().isFloat() ? Float : Unknown;
}

bool isArithmetic(Op op) {
  return classOf(op) == OpClass::Arithmetic || classOf(op) == OpClass::Shift;
}

/// Operations that code also uses to align an address, or to pack and unpack a small struct.
bool keepsBytes(Op op) {
  return op == Op::And || op == Op::Or || op == Op::Shl || op == Op::LShr || op == Op::Trunc ||
         op == Op::ZExt;
}

} // namespace

class TypeInference::Solution {
public:
  Solution(const Module& module, const ProgramFacts& facts)
      : facts(facts), memory(facts.objects()), readers_(facts.objects().all().size()) {
    for (const Variable* variable : module.variables())
      addInitialiser(*variable);
    for (const Function* function : module.definedFunctions())
      for (const Instruction* instruction : function->instructions())
        instructions_.push_back(instruction);
    // Values settle among themselves first, so that each tells memory what it is used as before
    // it hears what memory holds.
    for (const bool withMemory : {false, true}) {
      for (unsigned i = 0; i < instructions_.size(); ++i)
        if (touchesMemory(*instructions_[i]) == withMemory)
          pending_.insert(pending_.end(), i);
      while (!pending_.empty()) {
        current_ = pending_.extract(pending_.begin()).value();
        visit(*instructions_[current_]);
      }
    }
  }

  [[nodiscard]] TypeTree known(const Value* value) const {
    const auto found = values_.find(value);
    return found != values_.end() ? found->second.kinds : TypeTree(-1, evidentKind(value));
  }

  const ProgramFacts& facts;
  MemoryTypes memory;

private:
  /// An integer value, or under a function's name its integer result.
  struct Slot {
    TypeTree kinds;
    std::set<unsigned> readers;
  };

  static bool touchesMemory(const Instruction& instruction) {
    const Op op = instruction.op();
    return op == Op::Load || op == Op::Store || op == Op::MemCopy;
  }

  static bool isTracked(const Value* value) {
    return value->type().isInteger() && !value->isConstant();
  }

  TypeTree read(const Value* key) {
    Slot& slot = values_[key];
    slot.readers.insert(current_);
    return slot.kinds;
  }

  void write(const Value* key, const TypeTree& kinds, int size) {
    Slot& slot = values_[key];
    if (slot.kinds.join(kinds.slice(0, size), Mixing::PointersAsIntegers).changed)
      pending_.insert(slot.readers.begin(), slot.readers.end());
  }

  TypeTree ask(const Value* value) { return isTracked(value) ? read(value) : known(value); }

  void tell(const Value* value, const TypeTree& kinds) {
    if (isTracked(value))
      write(value, kinds, sizeOf(value));
  }

  void equate(const Value* a, const Value* b) {
    if (isTracked(a) && isTracked(b)) {
      tell(a, ask(b));
      tell(b, ask(a));
    }
  }

  void equateWithResult(const Value* value, const Function* function) {
    if (isTracked(value)) {
      tell(value, read(function));
      write(function, ask(value), sizeOf(value));
    }
  }

  TypeTree readMemory(const facts::Pointees& starts, int size) {
    for (const facts::Pointee& start : starts.targets)
      readers_[start.object->number].insert(current_);
    return memory.read(starts, size).withoutAnything();
  }

  void writeMemory(const facts::Pointees& starts, const TypeTree& kinds, int size) {
    for (const facts::Pointee& start : starts.targets)
      if (memory.write(start, kinds, size, instructions_[current_]->location))
        pending_.merge(std::set(readers_[start.object->number]));
  }

  void addInitialiser(const Variable& variable) {
    const facts::Object& object = *facts.objects().find(&variable);
    if (const std::optional<TypeTree> stated = parseTypeTree(variable.typeTree))
      memory.write({&object, {}}, *stated, object.period, variable.location);
    for (unsigned i = 0; i < variable.operandCount(); ++i) {
      const Relocation& relocation = variable.relocations()[i];
      if (relocation.isInteger || relocation.part != AddressPart::Whole)
        continue;
      const facts::Pointee start{&object, facts::Offsets::at(relocation.offset % object.period)};
      memory.write(start, {-1, Pointer}, 2, variable.location);
      memory.link(start, facts.pointees(variable.operand(i)));
    }
  }

  void visitAccess(const Instruction& access, const Value* value) {
    const facts::Pointees starts = facts.pointees(access.pointer(), Purpose::Dereference);
    writeMemory(starts, ask(value), sizeOf(value));
    if (isTracked(value))
      tell(value, readMemory(starts, sizeOf(value)));
    if (value->type().isPointer())
      for (const facts::Pointee& start : starts.targets)
        memory.link(start, facts.pointees(value));
  }

  void visitCopy(const Instruction& copy) {
    const facts::Pointees to = facts.pointees(copy.operand(0), Purpose::Dereference);
    const facts::Pointees from = facts.pointees(copy.operand(1), Purpose::Dereference);
    const int size = facts::sizeFrom(copy.operand(2));
    const int followed = size == facts::anySize ? 1 : std::min(size, longestCopy);
    writeMemory(to, readMemory(from, followed), followed);
    writeMemory(from, readMemory(to, followed), followed);
  }

  void visitCall(const Instruction& call) {
    for (const Function* callee : facts.callees(call).value_or(std::vector<Function*>{})) {
      if (!callee->isDefined() || !callee->valueType().result().agreesWith(call.type()))
        continue;
      equateWithResult(&call, callee);
      const std::size_t count =
          std::min(call.arguments().size(), callee->valueType().parameters().size());
      for (unsigned i = 0; i < count; ++i)
        equate(call.arguments()[i], callee->argument(i));
    }
  }

  /// Shifts by whole bytes and bitwise unions move bytes about without changing what they are.
  void visitArithmetic(const Instruction& operation) {
    const Op op = operation.op();
    const Value* a = operation.operand(0);
    const Value* b = operation.operand(1);
    const auto* number = b->as<Number>();
    const std::optional<std::int64_t> constant =
        number != nullptr ? std::optional(number->toSigned()) : std::nullopt;
    if ((op == Op::Shl || op == Op::LShr) && constant && *constant % 8 == 0) {
      const int distance = *constant / (op == Op::Shl ? 8 : -8);
      tell(&operation, ask(a).shifted(distance));
      return tell(a, ask(&operation).shifted(-distance));
    }
    if (!keepsBytes(op)) {
      tell(a, {-1, Integer});
      tell(b, {-1, Integer});
    }
    const TypeTree second = constant ? TypeTree(-1, Integer) : ask(b);
    if (sizeOf(&operation) <= 2)
      tell(&operation, resultOf(op, ask(a), second, constant));
    else if (!keepsBytes(op))
      tell(&operation, {-1, Integer});
  }

  void visit(const Instruction& instruction) {
    switch (instruction.op()) {
    case Op::Load: return visitAccess(instruction, &instruction);
    case Op::Store: return visitAccess(instruction, instruction.storedValue());
    case Op::MemCopy: return visitCopy(instruction);
    case Op::Call: return visitCall(instruction);
    case Op::Return:
      for (const Value* value : instruction.operands())
        equateWithResult(value, &instruction.function());
      return;
    case Op::Phi:
    case Op::Trunc:
    case Op::ZExt:
    case Op::Select:
      for (const Value* input : instruction.operands().subspan(instruction.op() == Op::Select))
        equate(&instruction, input);
      return;
    case Op::PtrToInt: return tell(&instruction, {-1, Pointer});
    case Op::Bitcast:
      tell(instruction.operand(0), {-1, Float});
      return tell(&instruction, {-1, Float});
    // Any bytes may be tested for equality.
    case Op::Eq:
    case Op::Ne: return tell(&instruction, {-1, Integer});
    default:
      if (isArithmetic(instruction.op()))
        return visitArithmetic(instruction);
      for (const Value* operand : instruction.operands())
        tell(operand, {-1, Integer});
      return tell(&instruction, {-1, Integer});
    }
  }

  std::vector<const Instruction*> instructions_;
  std::unordered_map<const Value*, Slot> values_;
  std::vector<std::set<unsigned>> readers_; ///< Of each object.
  std::set<unsigned> pending_;
  unsigned current_ = 0;
};

TypeInference::TypeInference(const Module& module, const ProgramFacts& facts)
    : solution_(std::make_unique<Solution>(module, facts)) {}

TypeInference::~TypeInference() = default;

TypeTree TypeInference::treeOfValue(const Value* value) const {
  const TypeTree tree =
      value->type().isPointer()
          ? solution_->memory.treeAt(solution_->facts.pointees(value)).nestedUnder(-1)
          : solution_->known(value);
  return tree.canonical(sizeOf(value));
}

TypeTree TypeInference::treeOfObject(const Value* value) const {
  const facts::Object& object = *solution_->facts.objects().find(value);
  const Type type = value->type().pointee();
  const bool isSized = type.isSized() && match(value, Op::Call) == nullptr;
  const int size = isSized ? std::max<int>(type.size(), 1) : object.period;
  return solution_->memory.treeOf(object, size).canonical(size);
}

TypeTree TypeInference::bytesAt(const Value* pointer, int size) const {
  return solution_->memory.read(solution_->facts.pointees(pointer, Purpose::Dereference), size);
}

std::optional<TypeConflict> TypeInference::conflictIn(const Value* object) const {
  return solution_->memory.conflictIn(*solution_->facts.objects().find(object));
}

std::string printTypeTrees(ProgramFacts& facts) {
  const Module& module = facts.module();
  const TypeInference inference(module, facts);
  const auto describe = [&](const Value* object) {
    const std::optional<TypeConflict> conflict = inference.conflictIn(object);
    std::string text = "holds " + printTypeTree(inference.treeOfObject(object));
    if (conflict)
      text += fmt::format(", with a conflict: {} at line {}, {} at line {}",
                          nameOf(conflict->first.kind), conflict->first.where.line,
                          nameOf(conflict->second.kind), conflict->second.where.line);
    return text;
  };

  std::string text;
  for (const Variable* variable : module.variables())
    text += fmt::format("@{} {}\n", variable->name(), describe(variable));
  for (const Function* function : module.definedFunctions()) {
    const LocalNames names(*function);
    const auto print = [&](const Value* value) {
      if (!value->type().isVoid())
        text +=
            fmt::format("  {} is {}\n", names(value), printTypeTree(inference.treeOfValue(value)));
    };
    text += fmt::format("function @{}\n", function->name());
    std::ranges::for_each(function->arguments(), print);
    for (const Instruction* instruction : function->instructions()) {
      if (facts.objects().find(instruction) != nullptr)
        text += fmt::format("  {} {}\n", names(instruction), describe(instruction));
      else
        print(instruction);
    }
  }
  return text;
}

} // namespace brisk
