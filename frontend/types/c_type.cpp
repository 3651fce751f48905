#include "frontend/types/c_type.h"

#include "ir/constant.h"

namespace brisk::c {

namespace {

std::uint64_t sizeOf(Rank rank) {
  switch (rank) {
  case Rank::Bool:
  case Rank::Char: return 1;
  case Rank::Short:
  case Rank::Int: return 2;
  case Rank::LongLong: return 8;
  default: return 4;
  }
}

std::string spellQualifiers(Qualifiers qualifiers) {
  return std::string(qualifiers.isConst ? "const " : "") +
         (qualifiers.isVolatile ? "volatile " : "");
}

std::string spellParameters(const Signature& signature) {
  std::string list;
  for (const CType parameter : signature.parameters)
    list += (list.empty() ? "" : ", ") + spell(parameter);
  if (signature.isVariadic)
    list += ", ...";
  return "(" + (list.empty() && signature.hasPrototype ? "void" : list) + ")";
}

std::string spellBase(CType type) {
  if (type.isArithmetic())
    return type.arithmetic().name;
  if (!type.isRecord())
    return type.isVoid() ? "void" : "<error>";
  const Record& record = type.record();
  return (record.isUnion ? "union " : "struct ") +
         std::string(record.tag.empty() ? "<unnamed>" : record.tag);
}

std::string spellAround(CType type, std::string inner) {
  if (type.isPointer()) {
    inner = "*" + spellQualifiers(type.qualifiers()) + inner;
    if (inner.ends_with(' '))
      inner.pop_back();
    const CType pointee = type.pointee();
    return spellAround(pointee,
                       pointee.isArray() || pointee.isFunction() ? "(" + inner + ")" : inner);
  }
  if (type.isArray()) {
    const auto count = type.count();
    return spellAround(type.element(), inner + "[" + (count ? std::to_string(*count) : "") + "]");
  }
  if (type.isFunction()) {
    const Signature& signature = type.signature();
    const bool saysCdecl = signature.convention == Convention::Cdecl && !signature.isVariadic;
    return spellAround(signature.result,
                       (saysCdecl ? "__cdecl__ " : "") + inner + spellParameters(signature));
  }
  return spellQualifiers(type.qualifiers()) + spellBase(type) + (inner.empty() ? "" : " " + inner);
}

} // namespace

template <class T>
bool CType::is() const {
  return shape_ != nullptr && std::holds_alternative<T>(shape_->form);
}

bool CType::isVoid() const { return is<Void>(); }
bool CType::isArithmetic() const { return is<Arithmetic>(); }
bool CType::isInteger() const { return isArithmetic() && arithmetic().rank < Rank::Float; }
bool CType::isBool() const { return isArithmetic() && arithmetic().rank == Rank::Bool; }
bool CType::isEnum() const { return isArithmetic() && arithmetic().isEnum; }
bool CType::isPointer() const { return is<Pointer>(); }
bool CType::isArray() const { return is<Array>(); }
bool CType::isFunction() const { return is<Signature>(); }
bool CType::isRecord() const { return is<Record>(); }
bool CType::isSigned() const { return isInteger() && arithmetic().isSigned; }

bool CType::isComplete() const {
  if (isArray())
    return count() && element().isComplete();
  if (isRecord())
    return record().isComplete;
  return isArithmetic() ? arithmetic().isComplete : isPointer();
}

bool CType::holdsVolatile() const {
  if (isArray())
    return element().holdsVolatile();
  return qualifiers_.isVolatile || (isRecord() && record().hasVolatileMember);
}

std::uint64_t CType::size() const {
  if (isArithmetic())
    return sizeOf(arithmetic().rank);
  if (isArray())
    return count().value_or(0) * element().size();
  if (isRecord())
    return record().size;
  return isPointer() ? 2 : 0;
}

unsigned CType::depth() const {
  if (isRecord())
    return record().depth;
  return isValid() ? shape_->depth : 0;
}

std::uint64_t CType::partCount() const { return isValid() ? shape_->partCount : 0; }

mpz_class CType::wrap(const mpz_class& value) const {
  if (isBool())
    return value != 0 ? 1 : 0;
  return isSigned() ? wrapSigned(value, bits()) : wrapUnsigned(value, bits());
}

Arithmetic& CType::arithmetic() const { return std::get<Arithmetic>(shape_->form); }
CType CType::pointee() const { return std::get<Pointer>(shape_->form).pointee; }
CType CType::element() const { return std::get<Array>(shape_->form).element.with(qualifiers_); }
std::optional<std::uint64_t> CType::count() const { return std::get<Array>(shape_->form).count; }
const Signature& CType::signature() const { return std::get<Signature>(shape_->form); }
Record& CType::record() const { return std::get<Record>(shape_->form); }

std::vector<const Member*> Record::pathTo(std::string_view name) const {
  for (const Member& member : members) {
    if (member.name == name)
      return {&member};
    if (!member.name.empty() || !member.type.isRecord())
      continue;
    if (auto path = member.type.record().pathTo(name); !path.empty()) {
      path.insert(path.begin(), &member);
      return path;
    }
  }
  return {};
}

std::vector<std::string_view> Record::memberNames() const {
  std::vector<std::string_view> names;
  for (const Member& member : members) {
    if (!member.name.empty())
      names.push_back(member.name);
    else if (member.type.isRecord())
      names.append_range(member.type.record().memberNames());
  }
  return names;
}

std::uint64_t strideOf(CType pointer) {
  return pointer.pointee().isVoid() ? 1 : pointer.pointee().size();
}

std::uint64_t variadicSizeOf(CType type) { return type.size() + type.size() % 2; }

std::string spell(CType type) { return spellAround(type, ""); }

} // namespace brisk::c
