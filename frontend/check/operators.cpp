#include "frontend/check/operators.h"

#include "frontend/check/constants.h"
#include "frontend/check/conversions.h"
#include "frontend/check/debian_differences.h"
#include "frontend/check/warnings.h"
#include "ir/fold.h"

#include <bit>

namespace brisk::c {

namespace {

struct OperatorInfo {
  std::string_view spelling;
  Op onSigned, onUnsigned;
  std::optional<Op> onFloats;
  bool swapsFloats = false;
};

/// In the order of `Operator`.
constexpr auto operators = std::to_array<OperatorInfo>({
    {"*", Op::Mul, Op::Mul, Op::FMul},
    {"/", Op::SDiv, Op::UDiv, Op::FDiv},
    {"%", Op::SRem, Op::URem},
    {"+", Op::Add, Op::Add, Op::FAdd},
    {"-", Op::Sub, Op::Sub, Op::FSub},
    {"<<", Op::Shl, Op::Shl},
    {">>", Op::AShr, Op::LShr},
    {"&", Op::And, Op::And},
    {"^", Op::Xor, Op::Xor},
    {"|", Op::Or, Op::Or},
    {"<", Op::SLt, Op::ULt, Op::FLt},
    {"<=", Op::SLe, Op::ULe, Op::FLe},
    {">", Op::SGt, Op::UGt, Op::FLt, true},
    {">=", Op::SGe, Op::UGe, Op::FLe, true},
    {"==", Op::Eq, Op::Eq, Op::FEq},
    {"!=", Op::Ne, Op::Ne, Op::FNe},
});

const OperatorInfo& infoOf(Operator op) { return operators[static_cast<std::size_t>(op)]; }

const Expr* foldOrMake(Checker& c, Binary node, CType type, const Mark& where) {
  if (!node.left->isValid() || !node.right->isValid())
    return c.invalid();
  const Expr* made = c.make(node, type, where);
  checkOperation(c, *made);
  checkSignedness(c, node, where);
  const auto* left = node.left->as<Constant>();
  const auto* right = node.right->as<Constant>();
  std::optional<mpz_class> folded;
  if (left != nullptr && right != nullptr) {
    const unsigned bits = node.left->type.bits();
    folded = evaluateBinary(node.op, bits, wrapUnsigned(left->value, bits),
                            wrapUnsigned(right->value, bits));
  } else if (node.op == Op::Sub || node.op == Op::PtrDiff) {
    if (const auto distance = staticValue(*made); distance && distance->base == nullptr)
      folded = distance->offset;
  }
  return folded ? c.constant(type.isFloat() ? *folded : type.wrap(*folded), type, where) : made;
}

const Expr* shift(Checker& c, Op op, const Expr* value, const Expr* count, const Mark& where) {
  checkShiftCount(c, *count, value->type);
  const Expr* byte = convert(c, count, c.types.arithmetic(Rank::Char, false));
  return foldOrMake(c, {op, value, byte}, value->type, where);
}

/// Null when the operator does not take such operands.
const Expr* arithmetic(Checker& c, Operator op, const Expr* left, const Expr* right,
                       const Mark& where) {
  const OperatorInfo& info = infoOf(op);
  const CType type = c.types.common(left->type, right->type);
  if (type.isFloat() && !info.onFloats)
    return nullptr;
  if (isShift(op))
    return shift(c, left->type.isSigned() ? info.onSigned : info.onUnsigned, left, right, where);
  Binary node{type.isSigned() ? info.onSigned : info.onUnsigned, convert(c, left, type),
              convert(c, right, type)};
  if (type.isFloat()) {
    node.op = *info.onFloats;
    if (info.swapsFloats)
      node = {node.op, node.right, node.left, true};
  }
  return foldOrMake(c, node, compares(op) ? c.types.intType() : type, where);
}

bool pointToCompatibleTypes(const Expr& a, const Expr& b) {
  return areCompatible(a.type.pointee().unqualified(), b.type.pointee().unqualified());
}

bool hasStride(Checker& c, CType pointer, const Mark& where) {
  const CType pointee = pointer.pointee();
  if (strideOf(pointer) == 0 && !pointee.isComplete())
    c.error(where, "arithmetic on a pointer to '{}', whose size is not known", spell(pointee));
  return strideOf(pointer) != 0 || pointee.isComplete();
}

const Expr* pointerDifference(Checker& c, const Expr* left, const Expr* right, const Mark& where) {
  if (!hasStride(c, left->type, where))
    return c.invalid();
  const CType type = c.types.intType();
  const Expr* bytes = foldOrMake(c, {Op::PtrDiff, left, right}, type, where);
  const std::uint64_t stride = strideOf(left->type);
  if (stride <= 1)
    return bytes;
  // The division is exact, so it needs no rounding towards zero.
  if (std::has_single_bit(stride))
    return shift(c, Op::AShr, bytes, c.constant(std::countr_zero(stride), type, where), where);
  return foldOrMake(c, {Op::SDiv, bytes, c.constant(type.wrap(stride), type, where)}, type, where);
}

/// The type in which a pointer meets another pointer or an integer, in a comparison or in `?:`.
CType commonPointer(Checker& c, const Expr& a, const Expr& b, const Mark& where) {
  if (!a.type.isPointer() ||
      (isNullPointerConstant(a) && !isNullPointerConstant(b) && b.type.isPointer()))
    return commonPointer(c, b, a, where);
  if (isNullPointerConstant(b))
    return a.type;
  if (!b.type.isPointer()) {
    c.warn("int-conversion", where, "mixing '{}' and '{}' needs a cast", spell(a.type),
           spell(b.type));
    return a.type;
  }
  const CType first = a.type.pointee();
  const CType second = b.type.pointee();
  CType pointee = c.types.voidType();
  if (pointToCompatibleTypes(a, b))
    pointee = c.types.composite(first.unqualified(), second.unqualified());
  else if (!first.isVoid() && !second.isVoid())
    c.warn("pointer-types", where, "'{}' and '{}' are incompatible", spell(a.type), spell(b.type));
  return c.types.pointerTo(pointee.with(first.qualifiers() | second.qualifiers()));
}

bool meetAsPointers(CType a, CType b) {
  return (a.isPointer() && (b.isPointer() || b.isInteger())) || (a.isInteger() && b.isPointer());
}

/// Null when the operator does not take such operands.
const Expr* onPointers(Checker& c, Operator op, const Expr* left, const Expr* right,
                       const Mark& where) {
  if (compares(op)) {
    const CType type = commonPointer(c, *left, *right, where);
    if (isOrdering(op) && type.pointee().isFunction())
      return nullptr;
    return foldOrMake(c, {infoOf(op).onUnsigned, convert(c, left, type), convert(c, right, type)},
                      c.types.intType(), where);
  }
  if (op == Operator::Add && left->type.isInteger())
    return offsetPointer(c, {.pointer = right, .index = left, .isReversed = true}, where);
  if (op == Operator::Add && right->type.isInteger())
    return offsetPointer(c, {left, right}, where);
  if (op != Operator::Subtract || !left->type.isPointer())
    return nullptr;
  if (right->type.isPointer())
    return pointToCompatibleTypes(*left, *right) ? pointerDifference(c, left, right, where)
                                                 : nullptr;
  const CType index = c.types.sizeType();
  const Binary back{Op::Sub, c.constant(0, index, where), convert(c, right, index)};
  return offsetPointer(c, {left, foldOrMake(c, back, index, where)}, where);
}

CType conditionalType(Checker& c, const Expr& a, const Expr& b, const Mark& where) {
  if (a.type.isArithmetic() && b.type.isArithmetic())
    return c.types.common(a.type, b.type);
  if (meetAsPointers(a.type, b.type))
    return commonPointer(c, a, b, where);
  if (a.type.isVoid() || b.type.isVoid())
    return c.types.voidType();
  if (a.type.sharesShapeWith(b.type))
    return a.type;
  c.error(where, "the two results, '{}' and '{}', do not match", spell(a.type), spell(b.type));
  return {};
}

Nesting enterArm(Checker& c, const Expr& test, bool isChosenBy) {
  if (constantTruth(test) != !isChosenBy)
    return {};
  ++c.deadArms;
  return Nesting([&c] { --c.deadArms; });
}

const Expr* unaryOperand(Checker& c, const Expr* operand, char spelling, const Mark& where) {
  operand = promoted(c, operand);
  const CType type = operand->type;
  if (type.isValid() && !(spelling == '~' ? type.isInteger() : type.isArithmetic()))
    return c.reject(where, "'{}' cannot be applied to '{}'", spelling, spell(type));
  return operand;
}

const Expr* truthValue(Checker& c, bool value, const Mark& where) {
  return c.constant(value ? 1 : 0, c.types.intType(), where);
}

} // namespace

std::string_view spell(Operator op) { return infoOf(op).spelling; }

const Expr* binary(Checker& c, Operator op, const Expr* left, const Expr* right,
                   const Mark& where) {
  const Expr* a = promoted(c, left);
  const Expr* b = promoted(c, right);
  if (!a->isValid() || !b->isValid())
    return c.invalid();
  const Expr* result = nullptr;
  if (a->type.isArithmetic() && b->type.isArithmetic())
    result = arithmetic(c, op, a, b, where);
  else if (meetAsPointers(a->type, b->type))
    result = onPointers(c, op, a, b, where);
  if (result != nullptr)
    return result;
  return c.reject(where, "'{}' cannot be applied to '{}' and '{}'", spell(op), spell(left->type),
                  spell(right->type));
}

const Expr* offsetPointer(Checker& c, Offset offset, const Mark& where) {
  if (!hasStride(c, offset.pointer->type, where))
    return c.invalid();
  const CType index = c.types.arithmetic(Rank::Int, offset.index->type.isSigned());
  offset.index = convert(c, offset.index, index);
  return c.make(offset, offset.pointer->type, where);
}

const Expr* logical(Checker& c, Logical operands, const Mark& where) {
  operands.left = condition(c, operands.left);
  operands.right = condition(c, operands.right);
  if (!operands.left->isValid() || !operands.right->isValid())
    return c.invalid();
  const auto left = constantTruth(*operands.left);
  const auto decisive = left == operands.isAnd ? constantTruth(*operands.right) : left;
  return decisive ? truthValue(c, *decisive, where) : c.make(operands, c.types.intType(), where);
}

OpenChoice beginChoice(Checker& c, const Expr* test, SourceLocation question) {
  test = condition(c, test);
  return {.operands = {test}, .question = question, .deadArm = enterArm(c, *test, true)};
}

OpenChoice continueChoice(Checker& c, OpenChoice choice, const Expr* ifTrue,
                          SourceLocation extent) {
  choice.operands.ifTrue = promoted(c, ifTrue);
  choice.firstArm = extent;
  choice.deadArm = enterArm(c, *choice.operands.condition, false);
  return choice;
}

const Expr* endChoice(Checker& c, OpenChoice choice, const Expr* ifFalse, SourceLocation extent) {
  const Mark where(choice.question, choice.firstArm, extent);
  const Expr* test = choice.operands.condition;
  const Expr* a = choice.operands.ifTrue;
  const Expr* b = promoted(c, ifFalse);
  choice.deadArm = {};
  if (!test->isValid() || !a->isValid() || !b->isValid())
    return c.invalid();
  const CType type = conditionalType(c, *a, *b, where);
  a = convert(c, a, type);
  b = convert(c, b, type);
  if (const auto truth = constantTruth(*test))
    return *truth ? a : b;
  return c.make(Conditional{test, a, b}, type, where);
}

const Expr* comma(Checker& c, const Expr* left, const Expr* right, const Mark& where) {
  const Comma node{valueOf(c, left), valueOf(c, right)};
  return c.make(node, node.right->type, where);
}

const Expr* unaryPlus(Checker& c, const Expr* operand, const Mark& where) {
  return unaryOperand(c, operand, '+', where);
}

const Expr* negation(Checker& c, const Expr* operand, const Mark& where) {
  operand = unaryOperand(c, operand, '-', where);
  const CType type = operand->type;
  if (!type.isFloat())
    return foldOrMake(c, {Op::Sub, c.constant(0, type, where), operand}, type, where);
  if (const auto* constant = operand->as<Constant>())
    return c.constant(constant->value ^ floatSignBit, type, where);
  return c.make(FloatNegation{operand}, type, where);
}

const Expr* complement(Checker& c, const Expr* operand, const Mark& where) {
  operand = unaryOperand(c, operand, '~', where);
  const CType type = operand->type;
  if (!type.isValid())
    return operand;
  return foldOrMake(c, {Op::Xor, operand, c.constant(type.wrap(-1), type, where)}, type, where);
}

const Expr* logicalNot(Checker& c, const Expr* operand, const Mark& where) {
  operand = condition(c, operand);
  if (!operand->isValid())
    return operand;
  const auto truth = constantTruth(*operand);
  return truth ? truthValue(c, !*truth, where) : c.make(Not{operand}, c.types.intType(), where);
}

} // namespace brisk::c
