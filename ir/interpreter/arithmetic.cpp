#include "ir/interpreter/arithmetic.h"

#include "ir/fold.h"

#include <bit>

namespace brisk::interpreter {

Bits computeExactly(const Step& step, Bits a, Bits b) {
  const auto result = classOf(step.op) == OpClass::Cast
                          ? evaluateCast(step.op, step.bits, std::popcount(step.mask), a)
                          : evaluateBinary(step.op, step.bits, a, b);
  return result ? result->get_ui() : 0;
}

} // namespace brisk::interpreter
