#include "ir/opcode.h"

#include <algorithm>
#include <ranges>

namespace brisk {

namespace {

using enum Op;
using enum OpClass;

struct ComparisonInfo {
  Op swapped, inverted, asUnsigned;
};

/// From Eq to SGe.
constexpr auto comparisons = std::to_array<ComparisonInfo>({
    {Eq, Ne, Eq},
    {Ne, Eq, Ne},
    {UGt, UGe, ULt},
    {UGe, UGt, ULe},
    {ULt, ULe, UGt},
    {ULe, ULt, UGe},
    {SGt, SGe, ULt},
    {SGe, SGt, ULe},
    {SLt, SLe, UGt},
    {SLe, SLt, UGe},
});

const ComparisonInfo& comparison(Op op) {
  return comparisons.at(std::to_underlying(op) - std::to_underlying(Eq));
}

} // namespace

constexpr decltype(operationTable) operationTable = std::to_array<OpInfo>({
    {Add, "add", Arithmetic, true},
    {Sub, "sub", Arithmetic},
    {Mul, "mul", Arithmetic, true},
    {UDiv, "udiv", Arithmetic},
    {SDiv, "sdiv", Arithmetic},
    {URem, "urem", Arithmetic},
    {SRem, "srem", Arithmetic},
    {And, "and", Arithmetic, true},
    {Or, "or", Arithmetic, true},
    {Xor, "xor", Arithmetic, true},
    {Shl, "shl", Shift},
    {LShr, "lshr", Shift},
    {AShr, "ashr", Shift},
    {Eq, "eq", Comparison, true},
    {Ne, "ne", Comparison, true},
    {ULt, "ult", Comparison},
    {ULe, "ule", Comparison},
    {UGt, "ugt", Comparison},
    {UGe, "uge", Comparison},
    {SLt, "slt", Comparison},
    {SLe, "sle", Comparison},
    {SGt, "sgt", Comparison},
    {SGe, "sge", Comparison},
    {FAdd, "fadd", FloatArithmetic, true},
    {FSub, "fsub", FloatArithmetic},
    {FMul, "fmul", FloatArithmetic, true},
    {FDiv, "fdiv", FloatArithmetic},
    {FEq, "feq", FloatComparison, true},
    {FNe, "fne", FloatComparison, true},
    {FLt, "flt", FloatComparison},
    {FLe, "fle", FloatComparison},
    {Trunc, "trunc", Cast},
    {ZExt, "zext", Cast},
    {SExt, "sext", Cast},
    {PtrToInt, "ptrtoint", Cast},
    {IntToPtr, "inttoptr", Cast},
    {Bitcast, "bitcast", Cast},
    {FloatToUnsigned, "fptoui", Cast},
    {FloatToSigned, "fptosi", Cast},
    {UnsignedToFloat, "uitofp", Cast},
    {SignedToFloat, "sitofp", Cast},
    {Select, "select", Other},
    {Phi, "phi", Other},
    {Gep, "getelementptr", Other},
    {PtrDiff, "ptrdiff", Other},
    {Alloca, "alloca", Memory},
    {VarArgs, "varargs", Memory},
    {Load, "load", Memory},
    {Store, "store", Memory},
    {MemCopy, "memcopy", Memory},
    {MemSet, "memset", Memory},
    {Call, "call", Memory},
    {Jump, "jump", Terminator},
    {Branch, "branch", Terminator},
    {Switch, "switch", Terminator},
    {Return, "return", Terminator},
    {Unreachable, "unreachable", Terminator},
});
static_assert(std::ranges::equal(operationTable, std::views::iota(0UZ, operationTable.size()), {},
                                 [](const OpInfo& row) {
                                   return static_cast<std::size_t>(row.op);
                                 }));

std::optional<Op> opNamed(std::string_view name) {
  const auto* found = std::ranges::find(operationTable, name, &OpInfo::name);
  return found != operationTable.end() ? std::optional(found->op) : std::nullopt;
}

Op swapped(Op op) { return comparison(op).swapped; }
Op inverted(Op op) { return comparison(op).inverted; }
Op toUnsigned(Op op) { return comparison(op).asUnsigned; }

} // namespace brisk
