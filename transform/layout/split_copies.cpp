#include "analysis/type_tree/inference.h"
#include "transform/layout/passes.h"
#include "transform/layout/plan.h"
#include "transform/utils/data.h"

namespace brisk {
namespace {

/// The type of the piece that starts at `offset`.
Type pieceAt(const TypeTree& bytes, int offset, Context& context) {
  if (bytes.at({{offset, 2}}) == ByteKind::Pointer)
    return context.bytePointer();
  return context.types.integer(8);
}

/// The types of the loads and stores that do the copy. Nothing if it may move part of a pointer,
/// since to read that as an integer would share what it addresses.
std::optional<std::vector<Type>> piecesOf(const Instruction& copy, const TypeInference& inference) {
  const int size = facts::sizeFrom(copy.operand(2));
  const TypeTree bytes = inference.bytesAt(copy.operand(1), size);
  if (!bytes.onlyAnything().isEmpty())
    return std::nullopt;

  std::vector<Type> pieces;
  for (int offset = 0; offset < size; offset += pieces.back().size()) {
    pieces.push_back(pieceAt(bytes, offset, copy.function().context()));
    if (!pieces.back().isPointer() && bytes.at({offset}) == ByteKind::Pointer)
      return std::nullopt;
  }
  return pieces;
}

void split(Instruction& copy, const std::vector<Type>& pieces) {
  Builder builder(copy);
  int offset = 0;
  for (const Type type : pieces) {
    Value* distance = builder.integer(16, offset);
    Value* piece = loadPrivate(builder, type, builder.offset(copy.operand(1), distance));
    storePrivate(builder, builder.offset(copy.operand(0), distance), piece);
    offset += type.size();
  }
  copy.erase();
}

std::vector<Instruction*> shortCopiesIn(const Module& module) {
  std::vector<Instruction*> copies;
  for (const Function* function : module.definedFunctions())
    for (Instruction* instruction : function->instructions())
      if (instruction->op() == Op::MemCopy && instruction->has(Flag::Private) &&
          facts::sizeFrom(instruction->operand(2)) <= layout::unrollLimit)
        copies.push_back(instruction);
  return copies;
}

} // namespace

Changed splitCopies(Module& module, PassContext& context) {
  std::vector<Instruction*> copies = shortCopiesIn(module);
  if (copies.empty())
    return Changed::No;
  const ProgramFacts& facts = context.analyses.factsOf(module);
  std::erase_if(copies, [&](const Instruction* copy) {
    return !facts.mayHoldPointer(facts.pointees(copy->operand(1), facts::Purpose::Dereference),
                                 facts::sizeFrom(copy->operand(2)));
  });
  if (copies.empty())
    return Changed::No;

  const TypeInference inference(module, facts);
  std::vector<std::pair<Instruction*, std::vector<Type>>> chosen;
  for (Instruction* copy : copies)
    if (std::optional<std::vector<Type>> pieces = piecesOf(*copy, inference))
      chosen.emplace_back(copy, std::move(*pieces));
  for (const auto& [copy, pieces] : chosen) {
    split(*copy, pieces);
    context.count("copies split by type");
  }
  return chosen.empty() ? Changed::No : Changed::Yes;
}

} // namespace brisk
