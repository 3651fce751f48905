#include "ir/address.h"
#include "transform/layout/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"

#include <algorithm>

namespace brisk {
namespace {

/// Pointer phis that feed each other.
std::vector<Instruction*> webOf(Instruction& seed, SideTable<Value, char>& isSeen) {
  std::vector<Instruction*> web;
  const auto admit = [&](Value* value) {
    if (Instruction* phi = match(value, Op::Phi); phi && std::exchange(isSeen[phi], 1) == 0)
      web.push_back(phi);
  };
  admit(&seed);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is walked.
  for (std::size_t i = 0; i < web.size(); ++i) {
    std::ranges::for_each(web[i]->operands(), admit);
    std::ranges::for_each(web[i]->uses(), admit, &Use::user);
  }
  return web;
}

bool staysInWeb(const Instruction* phi) {
  return std::ranges::all_of(phi->uses(), [](Use use) {
    const auto& user = *use.user->as<Instruction>();
    return user.op() == Op::Phi || (isAccessThrough(use) && user.has(Flag::Private));
  });
}

/// An address from which one byte reaches all of the only array that the web's inputs subscript.
std::optional<GlobalOffset> originOf(const std::vector<Instruction*>& web) {
  std::optional<GlobalOffset> origin;
  for (const Instruction* phi : web)
    for (Value* input : phi->operands()) {
      if (match(input, Op::Phi) != nullptr || input->is<Undefined>())
        continue;
      const SplitAddress address = splitAddress(input);
      auto* array = address.base->as<Variable>();
      if (array == nullptr || !array->isDefined() || !array->segment.empty() ||
          address.terms.size() > 1 || (origin && origin->global != array))
        return std::nullopt;
      origin = {array, std::min<int>(origin ? origin->offset : 0, address.constant)};
    }
  const bool fits = origin && origin->global->valueType().size() - origin->offset <= 256;
  return fits ? origin : std::nullopt;
}

Value* indexOf(Value* pointer, int origin, Builder builder) {
  if (pointer->is<Undefined>())
    return builder.context().undefined(builder.integerType(8));
  const SplitAddress address = splitAddress(pointer);
  Value* index = builder.integer(8, 0);
  for (const auto& [value, scale] : address.terms)
    index = scale == 1 ? truncated(builder, value, 8)
                       : builder.binaryWith(Op::Mul, truncated(builder, value, 8), scale);
  return address.constant == origin ? index
                                    : builder.binaryWith(Op::Add, index, address.constant - origin);
}

void rewrite(const std::vector<Instruction*>& web, GlobalOffset origin) {
  std::map<const Value*, Instruction*> indices;
  for (Instruction* phi : web)
    indices[phi] = Builder(*phi).phi(phi->function().context().types.integer(8));
  for (const Instruction* phi : web)
    for (Block* from : phi->blocks()) {
      Value* input = phi->incoming(from);
      indices[phi]->addPair(indices.contains(input)
                                ? indices[input]
                                : indexOf(input, origin.offset, Builder(*from->terminator())),
                            from);
    }
  for (Instruction* phi : web) {
    Builder builder(*phi->block()->firstNonPhi());
    phi->replaceWith(
        builder.offset(origin.global->at(origin.offset), builder.resize(indices[phi], 16)));
  }
}

} // namespace

Changed indexPointerPhis(Function& function, PassContext& context) {
  SideTable<Value, char> isSeen;
  long rewritten = 0;
  for (const Block* block : function.blocks())
    for (Instruction* phi : block->phis()) {
      if (!phi->type().isPointer())
        continue;
      const std::vector<Instruction*> web = webOf(*phi, isSeen);
      if (!std::ranges::all_of(web, staysInWeb))
        continue;
      if (const auto origin = originOf(web)) {
        rewrite(web, *origin);
        ++rewritten;
      }
    }
  return counted(context, "pointer phis made indices", rewritten);
}

} // namespace brisk
