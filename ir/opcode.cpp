#include "ir/opcode.h"

#include <array>

namespace brisk {

namespace {

struct OpInfo {
  Op op;
  std::string_view name;
  OpClass opClass;
  bool commutative = false;
};

using enum Op;
using enum OpClass;

constexpr auto operations = std::to_array<OpInfo>({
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

constexpr bool isInOpcodeOrder() {
  for (std::size_t index = 0; index < operations.size(); ++index)
    if (operations[index].op != static_cast<Op>(index))
      return false;
  return operations.back().op == Unreachable;
}
static_assert(isInOpcodeOrder());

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

const OpInfo& info(Op op) { return operations[static_cast<std::size_t>(op)]; }

const ComparisonInfo& comparison(Op op) {
  return comparisons.at(static_cast<std::size_t>(op) - static_cast<std::size_t>(Eq));
}

} // namespace

std::string_view nameOf(Op op) { return info(op).name; }

std::optional<Op> opNamed(std::string_view name) {
  for (const OpInfo& operation : operations)
    if (operation.name == name)
      return operation.op;
  return std::nullopt;
}

OpClass classOf(Op op) { return info(op).opClass; }
bool isCommutative(Op op) { return info(op).commutative; }
bool isPure(Op op) { return classOf(op) <= Other && op != Phi; }
Op swapped(Op op) { return comparison(op).swapped; }
Op inverted(Op op) { return comparison(op).inverted; }
Op toUnsigned(Op op) { return comparison(op).asUnsigned; }

} // namespace brisk
