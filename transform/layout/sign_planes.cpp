/// Extending a sign takes a branch and about 11 cycles, and reading it from a table takes 4.
#include "analysis/constant_memory.h"
#include "ir/address.h"
#include "transform/layout/passes.h"
#include "transform/utils/data.h"

#include <algorithm>

namespace brisk {
namespace {

/// The bytes of code that an extension takes, beyond those of a second load.
constexpr long bytesOfExtension = 4;
constexpr long largestSignPlane = 32;

/// Any other use does better to know that the value is a signed byte.
bool isOnlyAdded(const Instruction& value) {
  return std::ranges::all_of(value.uses(), [](Use use) {
    return (match(use.user, Op::Add) != nullptr || match(use.user, Op::Sub) != nullptr) &&
           !use.user->operand(1 - use.index)->isConstant();
  });
}

Variable* makeSigns(const Variable& table, Module& module) {
  std::vector<std::uint8_t> signs(table.valueType().size());
  for (std::size_t i = 0; i < signs.size(); ++i)
    signs[i] = table.byteAt(i) < 0x80 ? 0 : 0xff;
  Variable* plane = addConstantBytes(module, table.name() + ".signs", std::move(signs));
  plane->location = table.location;
  return plane;
}

void lookUpSign(Instruction& extension, Instruction& load, Variable& plane) {
  Builder builder(*load.next());
  const SplitAddress address = splitAddress(load.pointer());
  Instruction* sign = loadPrivate(
      builder, load.type(), builder.offset(plane.at(address.constant), address.terms[0].index));
  Value* high = builder.binaryWith(Op::Shl, builder.resize(sign, 16), 8);
  extension.replaceWith(builder.binary(Op::Or, builder.resize(&load, 16), high));
}

} // namespace

Changed addSignPlanes(Module& module, PassContext& context) {
  SideTable<Global, Variable*> planes;
  auto changed = Changed::No;
  for (const Function* function : module.definedFunctions())
    for (Instruction* extension : function->instructions()) {
      Instruction* load =
          extension->op() == Op::SExt ? match(extension->operand(0), Op::Load) : nullptr;
      if (load == nullptr || !load->has(Flag::Private) || load->type().bits() != 8 ||
          extension->type().bits() != 16 || load->block() != extension->block() ||
          !isOnlyAdded(*extension))
        continue;
      const SplitAddress address = splitAddress(load->pointer());
      const Variable* table = asConstantData(address.base);
      if (table == nullptr || !table->relocations().empty() || address.terms.size() != 1 ||
          address.terms[0].scale != 1)
        continue;
      const long size = static_cast<long>(table->valueType().size());
      const long growth = (planes[table] == nullptr ? size : 0) - bytesOfExtension;
      if (size == 0 || size > largestSignPlane || growth > context.growthBudget)
        continue;
      if (planes[table] == nullptr)
        planes[table] = makeSigns(*table, module);
      lookUpSign(*extension, *load, *planes[table]);
      context.growthBudget -= growth;
      context.count("signs looked up");
      changed = Changed::Yes;
    }
  return changed;
}

} // namespace brisk
