#include "analysis/alias.h"
#include "analysis/attributes/calls/library.h"
#include "analysis/constant_memory.h"
#include "transform/memory/passes.h"
#include "transform/utils/data.h"

namespace brisk {

namespace {

using facts::Role;

constexpr int largestSplitRecord = 16;

/// The block operation that does what a library call does, or null. Programs rely on cc65's
/// memcpy working upwards, so a copy that may overlap itself stays a call.
Instruction* operationFor(Instruction& call, const Aliases& aliases) {
  const facts::LibraryFunction* library = facts::libraryCallee(call);
  Value* size = library != nullptr ? library->argument(call, Role::Size) : nullptr;
  Builder builder(call);
  if (size == nullptr || size->type() != builder.integerType(16))
    return nullptr;
  Value* to = call.arguments()[0];
  Value* second = call.arguments()[1];
  if (!to->type().isPointer() || !(call.type().isVoid() || call.type().isPointer()))
    return nullptr;
  const int bytes = facts::sizeFrom(size);
  switch (library->roleOf(call, 0)) {
  case Role::Clears: return builder.memSet(to, builder.integer(8, 0), size);
  case Role::Fills:
    return second->type().isInteger() ? builder.memSet(to, builder.resize(second, 8), size)
                                      : nullptr;
  case Role::CopiesTo:
    if (!second->type().isPointer() || aliases.mayOverlap({to, bytes}, {second, bytes}))
      return nullptr;
    return builder.memCopy(to, second, size);
  default: return nullptr;
  }
}

void appendScalars(Type type, std::vector<Type>& scalars) {
  if (type.isScalar())
    scalars.push_back(type);
  else if (type.isStruct())
    for (const Type member : type.members())
      appendScalars(member, scalars);
  else if (type.isArray())
    for (std::uint64_t index = 0; index < type.count(); ++index)
      appendScalars(type.element(), scalars);
}

/// The pieces in which other accesses are likely to see the memory.
std::vector<Type> piecesOf(const Instruction& operation, unsigned size) {
  std::vector<Type> pieces;
  for (const Value* operand : operation.operands()) {
    const Type pointee = operand->type().isPointer() ? operand->type().pointee() : Type{};
    if (pointee && pointee.isSized() && pointee.size() == size) {
      appendScalars(pointee, pieces);
      return pieces;
    }
  }
  pieces.assign(size, operation.function().context().types.integer(8));
  return pieces;
}

/// Reading part of a pointer as an integer would share what it addresses.
bool keepsPointersWhole(Instruction& copy, const std::vector<Type>& pieces,
                        const ProgramFacts& facts) {
  facts::Pointees source = facts.pointees(copy.operand(1), facts::Purpose::Dereference);
  for (const Type piece : pieces) {
    if (!piece.isPointer() && facts.mayHoldPointer(source, piece.size()))
      return false;
    source = source.shiftedBy(facts::Offsets::at(piece.size()));
  }
  return true;
}

/// Ranges follow a struct's wide members only when they are copied one by one.
int largestSplit(Level level, bool copiesWideMembers) {
  if (level == Level::Oz)
    return 2;
  if (!copiesWideMembers)
    return 6;
  return level == Level::O3 ? largestSplitRecord : 8;
}

Changed splitIntoScalars(Instruction& operation, const ProgramFacts& facts, Level level) {
  const int size = Location::of(operation).size;
  const bool isCopy = operation.op() == Op::MemCopy;
  const auto* fill = operation.operand(1)->as<Number>();
  if (size > largestSplitRecord || !facts.isPrivate(operation) || (!isCopy && fill == nullptr))
    return Changed::No;
  const std::vector<Type> pieces = piecesOf(operation, size);
  if (size > largestSplit(level, isCopy && std::ssize(pieces) < size))
    return Changed::No;
  if (isCopy && !keepsPointersWhole(operation, pieces, facts))
    return Changed::No;

  Builder builder(operation);
  unsigned offset = 0;
  for (const Type piece : pieces) {
    const auto place = [&](unsigned operand) {
      return builder.offset(operation.operand(operand), builder.integer(16, offset));
    };
    Value* value = nullptr;
    if (isCopy)
      value = loadPrivate(builder, piece, place(1));
    else
      value = filledWith(builder.context(), piece, *fill);
    storePrivate(builder, place(0), value);
    offset += piece.size();
  }
  operation.erase();
  return Changed::Yes;
}

} // namespace

Changed simplifyBlockOperations(Module& module, PassContext& context) {
  const ProgramFacts& facts = context.analyses.factsOf(module);
  const Aliases aliases(facts);
  auto changed = Changed::No;
  for (const Function* function : module.definedFunctions()) {
    for (Instruction* instruction : function->instructions()) {
      if (Instruction* operation = operationFor(*instruction, aliases)) {
        operation->set(Flag::Private, facts.isPrivate(*operation));
        instruction->replaceWith(operation->operand(0));
        instruction = operation;
        context.count("library calls made block operations");
        changed = Changed::Yes;
      }
      if (instruction->op() == Op::MemCopy || instruction->op() == Op::MemSet)
        changed |= splitIntoScalars(*instruction, facts, context.level);
    }
  }
  return changed;
}

} // namespace brisk
