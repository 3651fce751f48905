#include "frontend/lower/type_lowering.h"

#include "ir/diagnostics.h"

namespace brisk::c {

bool travelsAsInteger(CType record) { return record.size() >= 1 && record.size() <= 4; }

bool travelsAsBytes(const Signature& signature, std::size_t position, CType argument) {
  return argument.isRecord() && signature.isVariadic && position + 1 >= signature.parameters.size();
}

bool returnsThroughPointer(const Signature& signature) {
  return signature.result.isRecord() && !travelsAsInteger(signature.result);
}

Type TypeLowering::operator()(CType type) {
  const Type lowered = outline(type);
  defineOutlined();
  return lowered;
}

Type TypeLowering::operator()(const Signature& signature) {
  const Type lowered = outline(signature);
  defineOutlined();
  return lowered;
}

Type TypeLowering::outline(CType type) {
  if (type.isArithmetic())
    return type.isFloat() ? types_.floatType() : types_.integer(type.bits());
  if (type.isPointer())
    return types_.pointer(outline(type.pointee()));
  if (type.isArray())
    return types_.array(outline(type.element()), type.count().value_or(0));
  if (type.isFunction())
    return outline(type.signature());
  return type.isRecord() ? outlineRecord(type.record()) : types_.integer(8);
}

Type TypeLowering::outline(const Signature& signature) {
  std::vector<Type> parameters;
  Type result = types_.voidType();
  if (returnsThroughPointer(signature))
    parameters.push_back(passed(signature.result));
  else if (!signature.result.isVoid())
    result = passed(signature.result);
  for (std::size_t index = 0; index < signature.parameters.size(); ++index) {
    const CType parameter = signature.parameters[index];
    if (travelsAsBytes(signature, index, parameter))
      parameters.insert(parameters.end(), parameter.size(), types_.integer(8));
    else
      parameters.push_back(passed(parameter));
  }
  const bool conventionMatters = !parameters.empty() || !signature.hasPrototype;
  return types_.function(result, parameters, signature.isVariadic,
                         conventionMatters ? signature.convention : Convention::Fastcall);
}

Type TypeLowering::outlineRecord(const Record& record) {
  if (record.isUnion && record.isComplete)
    return bytes(record.size);
  const auto [entry, isNew] = records_.try_emplace(&record);
  if (isNew) {
    entry->second = types_.opaque();
    if (!record.tag.empty())
      types_.setName(entry->second, std::string(record.tag));
    if (record.isComplete)
      outlined_.push_back(&record);
  }
  return entry->second;
}

Type TypeLowering::passed(CType type) {
  if (!type.isRecord())
    return outline(type);
  return travelsAsInteger(type) ? types_.integer(type.bits()) : types_.pointer(outline(type));
}

Type TypeLowering::bodyOf(const Record& record) {
  std::vector<Type> members;
  std::uint64_t covered = 0;
  const auto coverBitFieldsUpTo = [&](std::uint64_t offset) {
    if (offset > covered)
      members.push_back(bytes(offset - covered));
  };
  for (const Member& member : record.members) {
    if (member.bitField)
      continue;
    coverBitFieldsUpTo(member.offset);
    indices_[&member] = members.size();
    members.push_back(outline(member.type));
    covered = member.offset + member.type.size();
  }
  coverBitFieldsUpTo(record.size);
  return types_.structure(members);
}

void TypeLowering::defineOutlined() {
  while (!outlined_.empty()) {
    const Record& record = *outlined_.back();
    outlined_.pop_back();
    const Type body = bodyOf(record);
    if (!types_.refine(records_.at(&record), body))
      throw InternalError("a struct contains itself");
  }
}

} // namespace brisk::c
