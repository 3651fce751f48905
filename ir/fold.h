/// What each pure operation computes. The builder, the optimiser and the interpreter all ask here.
#pragma once

#include "ir/context.h"
#include "ir/opcode.h"

namespace brisk {

/// The result of a two-operand operation on bit patterns `bits` wide, given and returned as
/// unsigned. There is none for a division by zero.
std::optional<mpz_class> evaluateBinary(Op op, unsigned bits, const mpz_class& a,
                                        const mpz_class& b);
/// There is no result for a float that the integer type cannot hold.
std::optional<mpz_class> evaluateCast(Op op, unsigned fromBits, unsigned toBits,
                                      const mpz_class& value);

/// The result of a pure operation where constant operands decide it, else null.
Value* foldConstants(Context& context, Op op, Type type, std::span<Value* const> operands,
                     Type elementType = {});

} // namespace brisk
