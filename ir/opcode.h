/// The IR's operations, each described once. Integer arithmetic wraps and never traps.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace brisk {

enum class Op : std::uint8_t {
  // (a, b) of the result's type. Dividing by zero gives some value.
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  And,
  Or,
  Xor,
  // (value, i8 count). A count of the width or more shifts every bit out.
  Shl,
  LShr,
  AShr,
  // (a, b), both integers or both pointers, giving i1.
  Eq,
  Ne,
  ULt,
  ULe,
  UGt,
  UGe,
  SLt,
  SLe,
  SGt,
  SGe,
  // (a, b) of type float.
  FAdd,
  FSub,
  FMul,
  FDiv,
  // (a, b) of type float, giving i1. With a NaN, only FNe holds.
  FEq,
  FNe,
  FLt,
  FLe,
  // (value). PtrToInt and IntToPtr go to and from i16, and share the memory addressed.
  Trunc,
  ZExt,
  SExt,
  PtrToInt,
  IntToPtr,
  Bitcast, ///< Between float and i32.
  FloatToUnsigned,
  FloatToSigned,
  UnsignedToFloat,
  SignedToFloat,

  Select,  ///< (i1 condition, if true, if false)
  Phi,     ///< One operand for each distinct predecessor, which `blocks` names.
  Gep,     ///< (pointer, i16 indices...), laid out by `elementType`: see ir/address.h.
  PtrDiff, ///< (a, b): the bytes from b up to a, as i16. It shares neither.

  Alloca,  ///< A local object of `elementType`. Only in the entry block.
  VarArgs, ///< The address of a variadic function's last named parameter. Extras lie below it.
  Load,    ///< (pointer)
  Store,   ///< (pointer, value)
  MemCopy, ///< (to, from, i16 size). The two are the same or do not overlap.
  MemSet,  ///< (to, i8 value, i16 size)
  Call,    ///< (callee, arguments...). `elementType` is the function type that the caller assumes.

  Jump,   ///< To block 0.
  Branch, ///< (i1 condition): to block 0 if true, else to block 1.
  Switch, ///< (value, cases...): operand i leads to block i, and block 0 is the default.
  Return, ///< () or (value)
  Unreachable,
};

/// Those up to `Other` neither touch memory nor transfer control.
enum class OpClass : std::uint8_t {
  Arithmetic,
  Shift,
  Comparison,
  FloatArithmetic,
  FloatComparison,
  Cast,
  Other,
  Memory,
  Terminator
};

struct OpInfo {
  Op op;
  std::string_view name;
  OpClass opClass;
  bool isCommutative = false;
};

/// In the order of `Op`. It is declared here so that the commonest queries are inline.
extern const std::array<OpInfo, std::to_underlying(Op::Unreachable) + 1> operationTable;

inline std::string_view nameOf(Op op) { return operationTable[std::to_underlying(op)].name; }
std::optional<Op> opNamed(std::string_view name);
inline OpClass classOf(Op op) { return operationTable[std::to_underlying(op)].opClass; }
inline bool isCommutative(Op op) { return operationTable[std::to_underlying(op)].isCommutative; }
/// Whether the result depends on the operands alone, so that it may be computed anywhere.
inline bool isPure(Op op) { return classOf(op) <= OpClass::Other && op != Op::Phi; }

/// Of integers or pointers.
inline bool isComparison(Op op) { return classOf(op) == OpClass::Comparison; }
inline bool isSignedComparison(Op op) { return op >= Op::SLt && op <= Op::SGe; }
/// Whether it is a comparison of any kind, floats included.
inline bool givesTruth(Op op) {
  return isComparison(op) || classOf(op) == OpClass::FloatComparison;
}
/// An integer quotient or remainder, of either sign.
inline bool isDivision(Op op) { return op >= Op::UDiv && op <= Op::SRem; }
/// The comparison that holds of (b, a) when `op` holds of (a, b).
Op swapped(Op op);
/// The comparison that holds when `op` does not.
Op inverted(Op op);
/// The unsigned ordering that matches a signed one. Others are returned as they are.
Op toUnsigned(Op op);

} // namespace brisk
