#include "backend/arithmetic/floats.h"

#include "backend/arithmetic/emitter.h"

#include <ranges>

namespace brisk {

namespace {

using enum FloatRoutine;

constexpr unsigned mantissaBits = 23, exponentBias = 127;
constexpr std::uint64_t signBit = 0x80000000, infinityBits = 0x7f800000;

std::optional<std::uint64_t> constantBits(const Term& term) {
  const auto* number = term.value->as<Number>();
  return number != nullptr ? std::optional(number->toUnsigned()) : std::nullopt;
}

/// The `n` of a constant 2 to the `n` whose reciprocal is a normal number too.
std::optional<int> logarithmOf(const Term& term) {
  const std::uint64_t bits = constantBits(term).value_or(0);
  const int exponent = static_cast<int>(bits >> mantissaBits);
  if ((bits & lowBits(mantissaBits)) != 0 || exponent == 0 || exponent >= int{2 * exponentBias})
    return std::nullopt;
  return exponent - int{exponentBias};
}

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
    case Op::FMul: return constantBits(a) ? multiply(b, a) : multiply(a, b);
    case Op::FDiv: return divide(a, b);
    case Op::UnsignedToFloat: return fromInteger(a, false);
    case Op::SignedToFloat: return fromInteger(a, true);
    case Op::FloatToUnsigned:
    case Op::FloatToSigned: return toInteger(a, operation.type().bits());
    default: return compare(operation.op(), a, b);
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
    const Library::Item& callee = emit_.library().routine(
        routine, routine.arguments.size() / arguments.size(), arguments.size() > 1 ? 4 : 0);
    return emit_.call(callee, arguments, {static_cast<unsigned>(routine.results.size())})[0];
  }

  Term multiply(const Term& a, const Term& b) {
    return scaleOr(a, logarithmOf(b), [&] { return call(Multiply, {a, b}); });
  }

  /// The reciprocal of a power of two is exact, and multiplying by it is quicker.
  Term divide(const Term& dividend, const Term& divisor) {
    const auto power = logarithmOf(divisor).transform(std::negate());
    return scaleOr(dividend, power, [&] {
      if (!power || !features_.multiplies)
        return call(Divide, {dividend, divisor});
      return call(Multiply, {dividend, emit_.constant(4, (exponentBias + *power) << mantissaBits)});
    });
  }

  /// Where bytes are spent on speed, a number whose exponent lies from 64 to 191 is multiplied by a
  /// modest power of two in its exponent alone.
  Term scaleOr(const Term& number, std::optional<int> power, const std::function<Term()>& general) {
    if (!features_.usesTables || !power || std::abs(*power) > 63)
      return general();
    const Term top = emit_.slice(number, 3, 1);
    const Term isExtreme =
        emit_.binary(Op::Eq, emit_.binary(Op::And, emit_.binary(Op::Add, top, 0x20), 0x40), 0);
    Term product =
        emit_.binary(Op::Add, number, static_cast<std::uint32_t>(*power) << mantissaBits);
    emit_.when(isExtreme, {&product}, [&] { product = general(); }, 0.05);
    return product;
  }

  Term compare(Op op, const Term& a, const Term& b) {
    const bool isConstantFirst = constantBits(a).has_value();
    const auto bound = constantBits(isConstantFirst ? a : b);
    if (bound && (*bound & ~signBit) <= infinityBits)
      return compareWithConstant(op, isConstantFirst ? b : a, *bound, isConstantFirst);
    const Term order = call(Compare, {a, b});
    if (op == Op::FLt)
      return emit_.isNegative(order);
    return emit_.binary(op == Op::FEq ? Op::Eq : Op::Ne, order, op == Op::FLe ? 1 : 0);
  }

  /// Floats of one sign are ordered as their bits are, with the NaNs beyond infinity.
  Term compareWithConstant(Op op, const Term& number, std::uint64_t bound, bool wantsGreater) {
    const bool isZero = (bound & ~signBit) == 0;
    if (op == Op::FEq || op == Op::FNe)
      return emit_.binary(op == Op::FEq ? Op::Eq : Op::Ne,
                          isZero ? emit_.binary(Op::And, number, signBit - 1) : number,
                          isZero ? 0 : bound);
    const bool isStrict = op == Op::FLt;
    const std::uint64_t wantedSign = wantsGreater ? 0 : signBit;
    if (isZero) // The two zeros are both left out, or both taken in.
      bound = isStrict ? wantedSign : wantedSign ^ signBit;
    const auto both = [&](Term first, const std::function<Term()>& second) {
      emit_.when(Term(first), {&first}, [&] { first = second(); });
      return first;
    };
    const std::uint64_t wantedInfinity = wantedSign | infinityBits;
    if ((bound & signBit) == wantedSign)
      return both(emit_.binary(isStrict ? Op::UGt : Op::UGe, number, bound),
                  [&] { return emit_.binary(Op::ULe, number, wantedInfinity); });
    // What is wanted reaches across zero.
    const Term flipped = emit_.binary(Op::Xor, number, wantedSign ^ signBit);
    return both(emit_.binary(isStrict ? Op::SLt : Op::SLe, flipped, bound & ~signBit),
                [&] { return emit_.binary(Op::ULe, flipped, signBit | infinityBits); });
  }

  Term fromInteger(const Term& number, bool isSigned) {
    if (number.bytes() > 4)
      return isSigned ? fromWideSigned(number) : fromWideUnsigned(number);
    if (number.bytes() > 2)
      return call(isSigned ? FromSigned : FromUnsigned, {emit_.resize(number, 4, isSigned)});
    const Term top =
        call(isSigned ? FromSignedWord : FromUnsignedWord, {emit_.resize(number, 2, isSigned)});
    return emit_.shift(Op::Shl, emit_.resize(top, 4), 8);
  }

  Term toInteger(const Term& number, unsigned bits) {
    if (bits <= 16)
      return call(ToWord, {emit_.slice(number, 1, 3)});
    return bits <= 32 ? call(ToInteger, {number}) : toWideInteger(number);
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
    const Term sign = emit_.binary(Op::And, emit_.slice(magnitude, 4, 4), signBit);
    magnitude = emit_.negatedIf(emit_.isNegative(magnitude), magnitude);
    return emit_.binary(Op::Or, fromWideUnsigned(magnitude), sign);
  }

  /// Halves the number until the routine can take it, and doubles the result as often.
  Term toWideInteger(const Term& number) {
    constexpr std::uint64_t twoToThe32 = (exponentBias + 32) << mantissaBits;
    Term magnitude = emit_.binary(Op::And, number, signBit - 1);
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
    features.converts |= (op == Op::UnsignedToFloat || op == Op::SignedToFloat) &&
                         operation->operand(0)->type().bits() > 16;
  }
  for (Instruction* each : std::views::reverse(operations)) {
    Instruction& operation = *each;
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
