#include "analysis/attributes/pointers/objects.h"

#include "analysis/attributes/calls/library.h"
#include "analysis/constant_memory.h"

#include <algorithm>

namespace brisk::facts {

namespace {

/// Offsets are signed 16-bit numbers, so those into anything larger may have wrapped.
constexpr std::uint64_t largestPeriod = 0x7FFF;
/// For a block of unknown size. Every stride up to 12 divides it.
constexpr int heapPeriod = 27720;

/// Such a struct may head a list of larger ones, whose other members would wrap round onto it.
bool isBareLink(Type type) {
  return type.isStruct() && std::ranges::all_of(type.members(), [&](Type member) {
           return member.isPointer() && member.pointee() == type;
         });
}

int periodOf(Type type) {
  if (!type.isSized() || type.size() == 0 || type.size() > largestPeriod)
    return 1;
  if (isBareLink(type))
    return heapPeriod;
  Type element = type;
  while (element.isArray())
    element = element.element();
  return static_cast<int>(element.isStruct() ? element.size() : type.size());
}

int periodOfBlock(const Instruction& allocation) {
  const auto* size = allocation.arguments().back()->as<Number>();
  const bool isUsable = size != nullptr && !size->isZero() && size->value() <= largestPeriod;
  return isUsable ? static_cast<int>(size->toUnsigned()) : heapPeriod;
}

} // namespace

bool Object::isConstant() const { return asConstantData(value) != nullptr; }

Objects::Objects(const Module& module) {
  for (Global* global : module.globals())
    add(*global, global->valueType());
  for (const Function* function : module.definedFunctions()) {
    for (Instruction* instruction : function->instructions()) {
      if (instruction->op() == Op::Alloca)
        add(*instruction, instruction->elementType());
      else if (const LibraryFunction* library = libraryCallee(*instruction))
        if (library->result == Returns::NewBlock)
          add(*instruction, periodOfBlock(*instruction), false);
    }
  }
}

const Object* Objects::find(const Value* value) const {
  if (const auto* global = value->as<Global>())
    return ofGlobals_[global];
  const auto found = ofInstructions_.find(value);
  if (found == ofInstructions_.end() || found->second.second != value->id())
    return nullptr;
  return found->second.first;
}

void Objects::add(Value& value, Type type) {
  const int period = periodOf(type);
  add(value, period, type.isSized() && type.size() == static_cast<std::uint64_t>(period));
}

void Objects::add(Value& value, int period, bool isOnePeriod) {
  objects_.push_back({&value, static_cast<unsigned>(objects_.size()), period, isOnePeriod});
  if (const auto* global = value.as<Global>())
    ofGlobals_[global] = &objects_.back();
  else
    ofInstructions_[&value] = {&objects_.back(), value.id()};
}

} // namespace brisk::facts
