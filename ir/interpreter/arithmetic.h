/// The pure operations on host words. ir/fold.h is their definition, and a test holds the two
/// together; its exact integers are too slow to run programs with.
#pragma once

#include "ir/interpreter/code.h"

namespace brisk::interpreter {

/// Asks ir/fold.h. Gives zero where that has no result.
Bits computeExactly(const Step& step, Bits a, Bits b);

/// The result still has to be masked.
[[gnu::always_inline]] inline Bits compute(const Step& step, Bits a, Bits b) {
  const auto extended = [&](Bits value) { return signExtend(value, step.bits); };
  switch (step.op) {
  case Op::Add: return a + b;
  case Op::Sub:
  case Op::PtrDiff: return a - b;
  case Op::Mul: return a * b;
  case Op::UDiv: return b == 0 ? 0 : a / b;
  case Op::URem: return b == 0 ? 0 : a % b;
  case Op::SDiv: return b == 0 ? 0 : b == step.mask ? -a : extended(a) / extended(b);
  case Op::SRem: return b == 0 || b == step.mask ? 0 : extended(a) % extended(b);
  case Op::And: return a & b;
  case Op::Or: return a | b;
  case Op::Xor: return a ^ b;
  case Op::Shl: return b < 64 ? a << b : 0;
  case Op::LShr: return b < 64 ? a >> b : 0;
  case Op::AShr: return extended(a) >> std::min<Bits>(b, 63);
  case Op::Eq: return a == b;
  case Op::Ne: return a != b;
  case Op::ULt: return a < b;
  case Op::ULe: return a <= b;
  case Op::UGt: return a > b;
  case Op::UGe: return a >= b;
  case Op::SLt: return extended(a) < extended(b);
  case Op::SLe: return extended(a) <= extended(b);
  case Op::SGt: return extended(a) > extended(b);
  case Op::SGe: return extended(a) >= extended(b);
  case Op::SExt: return extended(a);
  case Op::Gep: return a + b * step.amount;
  case Op::Trunc:
  case Op::ZExt:
  case Op::PtrToInt:
  case Op::IntToPtr:
  case Op::Bitcast:
  case Op::Phi: return a;
  default: return computeExactly(step, a, b);
  }
}

} // namespace brisk::interpreter
