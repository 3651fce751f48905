#include "frontend/syntax/expression.h"

#include <algorithm>

namespace brisk::c {

namespace {

using Operands = std::vector<const Expr*>;

struct OperandLister {
  Operands operator()(const Dereference& node) const { return {node.pointer}; }
  Operands operator()(const MemberAccess& node) const { return {node.record}; }
  Operands operator()(const Read& node) const { return {node.place}; }
  Operands operator()(const AddressOf& node) const { return {node.place}; }
  Operands operator()(const Conversion& node) const { return {node.operand}; }
  Operands operator()(const Binary& node) const { return {node.left, node.right}; }
  Operands operator()(const FloatNegation& node) const { return {node.operand}; }
  Operands operator()(const Offset& node) const { return {node.pointer, node.index}; }
  Operands operator()(const Not& node) const { return {node.operand}; }
  Operands operator()(const Logical& node) const { return {node.left, node.right}; }
  Operands operator()(const Comma& node) const { return {node.left, node.right}; }
  Operands operator()(const Assignment& node) const { return {node.target, node.value}; }
  Operands operator()(const Update& node) const { return {node.target, node.operand, node.result}; }
  Operands operator()(const Conditional& node) const {
    return {node.condition, node.ifTrue, node.ifFalse};
  }
  Operands operator()(const Call& node) const {
    Operands all = node.arguments;
    all.insert(all.begin(), node.callee);
    return all;
  }
  Operands operator()(const auto& /*leaf*/) const { return {}; }
};

} // namespace

bool Expr::isLvalue() const {
  if (const auto* access = as<MemberAccess>())
    return access->record->isLvalue();
  return as<Reference>() != nullptr || as<Dereference>() != nullptr ||
         as<CompoundLiteral>() != nullptr || as<Registers>() != nullptr;
}

const mpz_class* Expr::integerValue() const {
  const auto* constant = as<Constant>();
  return constant != nullptr && type.isInteger() ? &constant->value : nullptr;
}

std::optional<BitField> Expr::bitField() const {
  if (const auto* access = as<MemberAccess>())
    return access->member->bitField;
  if (const auto* comma = as<Comma>())
    return comma->right->bitField();
  const bool yieldsItsPlace =
      as<Read>() != nullptr || as<Assignment>() != nullptr || as<Update>() != nullptr;
  return yieldsItsPlace ? operands().front()->bitField() : std::nullopt;
}

bool Expr::hasSideEffects() const {
  return as<Assignment>() != nullptr || as<Update>() != nullptr || as<Call>() != nullptr ||
         as<Assembly>() != nullptr || std::ranges::any_of(operands(), &Expr::hasSideEffects);
}

std::vector<const Expr*> Expr::operands() const { return std::visit(OperandLister{}, node); }

bool readsVolatile(const Expr& value) {
  const auto* read = value.as<Read>();
  return read != nullptr && read->place->type.holdsVolatile();
}

const Expr* decayedArray(const Expr& pointer) {
  const auto* address = pointer.as<AddressOf>();
  const bool isDecay = address != nullptr && address->place->type.isArray() &&
                       address->place->type.element().sharesShapeWith(pointer.type.pointee());
  return isDecay ? address->place : nullptr;
}

const Symbol* directCallee(const Call& call) {
  const auto* address = call.callee->as<AddressOf>();
  const auto* reference = address != nullptr ? address->place->as<Reference>() : nullptr;
  return reference != nullptr && address->place->type.isFunction() ? reference->symbol : nullptr;
}

} // namespace brisk::c
