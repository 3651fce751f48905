/// Checks what every pass may rely on:
/// - A block holds phis, then other instructions, then one terminator. The entry block has no
///   predecessors and holds every alloca. A phi has one input for each predecessor.
/// - Operands and targets are alive, and belong to the function or its module. In reachable code,
///   a value's definition dominates its uses.
/// - Operands and results have the types in ir/operand_rules.h. Casts go the way they say,
///   indices fit their aggregate, calls and returns fit their function type, and a switch's cases
///   are distinct.
/// - A defined variable has a size, and its initial content lies within it.
#pragma once

#include "ir/module.h"

namespace brisk {

struct IrFault {
  SourceLocation where;
  std::string message; ///< It names the global, and quotes the instruction if there is one.
};

/// The first fault, if there is any.
std::optional<IrFault> verify(const Function& function);
std::optional<IrFault> verify(const Module& module);

} // namespace brisk
