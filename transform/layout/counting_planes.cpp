#include "ir/address.h"
#include "ir/builder.h"
#include "transform/layout/passes.h"

namespace brisk {
namespace {

/// How much each byte of a constant table exceeds the one before, if that is always 0 or always 1.
std::optional<int> slopeOf(const Variable& table) {
  if (!table.isReadOnly() || table.isVolatile || !table.isDefined() || !table.relocations().empty())
    return std::nullopt;
  const int slope = static_cast<std::uint8_t>(table.byteAt(1) - table.byteAt(0));
  for (std::size_t i = 1; i < table.valueType().size(); ++i)
    if (static_cast<std::uint8_t>(table.byteAt(i) - table.byteAt(i - 1)) != slope)
      return std::nullopt;
  return slope <= 1 ? std::optional(slope) : std::nullopt;
}

} // namespace

Changed dropCountingPlanes(Module& module, PassContext& context) {
  SideTable<Global, std::optional<int>> slopes;
  for (const Variable* variable : module.variables())
    slopes[variable] = slopeOf(*variable);
  auto changed = Changed::No;
  for (const Function* function : module.definedFunctions())
    for (Instruction* load : function->instructions()) {
      if (load->op() != Op::Load || !load->has(Flag::Private) || !load->type().isInteger() ||
          load->type().bits() != 8)
        continue;
      const SplitAddress address = splitAddress(load->pointer());
      const auto* table = address.base->as<Variable>();
      if (table == nullptr || !slopes[table])
        continue;
      const int slope = *slopes[table];
      Builder builder(*load);
      Value* value = builder.integer(8, table->byteAt(0) + slope * address.constant);
      for (const auto& [index, scale] : address.terms)
        value = builder.binary(
            Op::Add, value, builder.binaryWith(Op::Mul, builder.resize(index, 8), slope * scale));
      load->replaceWith(value);
      context.count("table reads computed");
      changed = Changed::Yes;
    }
  return changed;
}

} // namespace brisk
