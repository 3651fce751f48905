#include "backend/arithmetic/floats.h"

#include "backend/arithmetic/emitter.h"

namespace brisk {

namespace {

using enum FloatRoutine;

constexpr unsigned mantissaBits = 23, exponentBias = 127;

class FloatLowering {
public:
  FloatLowering(Emitter& emitter, const FloatFeatures& features)
      : emit_(emitter), features_(features) {}

  Term lower(const Instruction& operation) {
    const Term a = bitsOf(operation.operand(0));
    const Term b = operation.operandCount() > 1 ? bitsOf(operation.operand(1)) : Term{};
    switch (operation.op()) {
    case Op::FAdd: return call(Add, {a, b});
    case Op::FSub: return call(Subtract, {a, b});
    case Op::FMul: return call(Multiply, {a, b});
    case Op::FDiv: return divide(a, b);
    case Op::FEq: return emit_.binary(Op::Eq, call(Compare, {a, b}), 0);
    case Op::FNe: return emit_.binary(Op::Ne, call(Compare, {a, b}), 0);
    case Op::FLt: return emit_.isNegative(call(Compare, {a, b}));
    case Op::FLe: return emit_.binary(Op::Ne, call(Compare, {a, b}), 1);
    case Op::UnsignedToFloat: return a.bytes() > 4 ? fromWideUnsigned(a) : call(FromUnsigned, {a});
    case Op::SignedToFloat:
      return a.bytes() > 4 ? fromWideSigned(a) : call(FromSigned, {emit_.resize(a, 4, true)});
    default: return operation.type().bits() > 32 ? toWideInteger(a) : call(ToInteger, {a});
    }
  }

private:
  Term bitsOf(Value* value) {
    Builder& builder = emit_.builder();
    if (value->type().isFloat())
      value = builder.cast(Op::Bitcast, value, builder.integerType(32));
    return {value, Range::full(value->type().bits())};
  }

  Term call(FloatRoutine which, const std::vector<Term>& arguments) {
    const RuntimeRoutine& routine = floatRoutine(which, features_);
    const Library::Item& callee = emit_.library().routine(routine, 4, arguments.size() > 1 ? 4 : 0);
    return emit_.call(callee, arguments, {static_cast<unsigned>(routine.results.size())})[0];
  }

  /// The reciprocal of a power of two is exact, and multiplying by it takes a fifth of the time.
  Term divide(const Term& dividend, const Term& divisor) {
    const auto* number = divisor.value->as<Number>();
    const std::uint64_t bits = number != nullptr ? number->toUnsigned() : 0;
    const std::uint64_t exponent = bits >> mantissaBits;
    if (!features_.multiplies || (bits & lowBits(mantissaBits)) != 0 || exponent == 0 ||
        exponent >= 2 * exponentBias)
      return call(Divide, {dividend, divisor});
    return call(Multiply,
                {dividend, emit_.constant(4, (2 * exponentBias - exponent) << mantissaBits)});
  }

  /// Halves the number until it fits 32 bits. Keeping a 1 for any bit lost rounds it correctly.
  Term fromWideUnsigned(const Term& number) {
    Term rest = emit_.resize(number, 8);
    Term scale = emit_.constant(2, 0);
    const auto isWide = [&] { return emit_.binary(Op::Ne, emit_.slice(rest, 4, 4), 0); };
    emit_.when(isWide(), {&rest, &scale}, [&] {
      emit_.repeat(16, {&rest, &scale}, [&] {
        const Term lost = emit_.binary(Op::And, rest, 1);
        rest = emit_.binary(Op::Or, emit_.shift(Op::LShr, rest, 1), lost);
        scale = emit_.binary(Op::Add, scale, 1 << (mantissaBits - 16));
        return isWide();
      });
    });
    const Term scaled = call(FromUnsigned, {rest});
    return emit_.binary(Op::Add, scaled, emit_.shift(Op::Shl, emit_.resize(scale, 4), 16));
  }

  Term fromWideSigned(const Term& number) {
    Term magnitude = emit_.resize(number, 8, true);
    const Term sign = emit_.binary(Op::And, emit_.slice(magnitude, 4, 4), 0x80000000);
    magnitude = emit_.negatedIf(emit_.isNegative(magnitude), magnitude);
    return emit_.binary(Op::Or, fromWideUnsigned(magnitude), sign);
  }

  /// Halves the number until the routine can take it, and doubles the result as often.
  Term toWideInteger(const Term& number) {
    constexpr std::uint64_t twoToThe32 = (exponentBias + 32) << mantissaBits;
    Term magnitude = emit_.binary(Op::And, number, 0x7fffffff);
    Term doublings = emit_.constant(1, 0);
    const auto isWide = [&] { return emit_.binary(Op::UGe, magnitude, twoToThe32); };
    emit_.when(isWide(), {&magnitude, &doublings}, [&] {
      emit_.repeat(16, {&magnitude, &doublings}, [&] {
        magnitude = emit_.binary(Op::Sub, magnitude, 1 << mantissaBits);
        doublings = emit_.binary(Op::Add, doublings, 1);
        return isWide();
      });
    });
    const Term whole =
        emit_.shiftInLoop(Op::Shl, emit_.resize(call(ToInteger, {magnitude}), 8), doublings, 16);
    return emit_.negatedIf(emit_.isNegative(number), whole);
  }

  Emitter& emit_;
  const FloatFeatures& features_;
};

} // namespace

bool isFloatOperation(const Instruction& instruction) {
  const Op op = instruction.op();
  return classOf(op) == OpClass::FloatArithmetic || classOf(op) == OpClass::FloatComparison ||
         (op >= Op::FloatToUnsigned && op <= Op::SignedToFloat);
}

void lowerFloats(std::span<Instruction* const> operations, bool multipliesByTables,
                 Library& library) {
  FloatFeatures features{.usesTables = multipliesByTables};
  for (const Instruction* operation : operations) {
    const Op op = operation->op();
    features.adds |= op == Op::FAdd || op == Op::FSub;
    features.multiplies |= op == Op::FMul;
    features.divides |= op == Op::FDiv;
    features.converts |= op == Op::UnsignedToFloat || op == Op::SignedToFloat;
  }
  for (std::size_t i = operations.size(); i-- > 0;) {
    Instruction& operation = *operations[i];
    emitBefore(operation, library, [&](Emitter& emitter) {
      Value* result = FloatLowering(emitter, features).lower(operation).value;
      Builder& builder = emitter.builder();
      const Type type = operation.type();
      operation.replaceWith(type.isFloat() ? builder.cast(Op::Bitcast, result, type)
                                           : builder.resize(result, type.bits()));
    });
  }
}

} // namespace brisk
