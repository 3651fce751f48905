#include "analysis/fingerprint.h"

#include <string_view>
#include <utility>

namespace brisk {

namespace {

class Hasher {
public:
  [[nodiscard]] Fingerprint result() const { return Fingerprint{hash_}; }

  void addBody(const Function& function) {
    for (const Argument* argument : function.arguments())
      addDefinition(*argument);
    // Terminators show where the blocks end.
    for (const Instruction* instruction : function.instructions())
      addInstruction(*instruction);
  }

  void addGlobal(const Global& global) {
    addOperand(&global);
    add(global.type().id(), std::to_underlying(global.linkage));
    addText(global.name());
    addText(global.segment);
    if (const auto* function = global.as<Function>()) {
      for (const Trait trait :
           {Trait::NoReturn, Trait::Runtime, Trait::Assembly, Trait::ReturnsTwice})
        add(function->has(trait) ? 1 : 0);
      return add(function->revision());
    }
    const auto& variable = *global.as<Variable>();
    add(variable.isDefined() ? 1 : 0, variable.isVolatile ? 1 : 0);
    addText({reinterpret_cast<const char*>(variable.bytes().data()), variable.bytes().size()});
    for (const Relocation& relocation : variable.relocations())
      add(relocation.offset,
          2 * std::to_underlying(relocation.part) + (relocation.isInteger ? 1 : 0));
    for (const Value* address : variable.operands())
      addOperand(address);
  }

private:
  /// Folding the two halves of the product lets each bit of the word reach all of the hash.
  void add(std::uint64_t word) {
    const __uint128_t product = __uint128_t{hash_ ^ word} * 0x9e3779b97f4a7c15;
    hash_ = static_cast<std::uint64_t>(product ^ product >> 64);
  }
  void add(std::uint32_t high, std::uint32_t low) { add(std::uint64_t{high} << 32 | low); }
  void addText(std::string_view text) { add(std::hash<std::string_view>{}(text)); }

  void addDefinition(const Value& value) {
    add(value.type().id(), value.id());
    if (const auto bounds = value.bounds()) {
      add(bounds->min);
      add(bounds->max);
      add(bounds->zeros);
    }
  }

  void addOperand(const Value* operand) {
    const auto* number = operand->as<Number>();
    add(std::to_underlying(operand->kind()),
        number != nullptr ? number->type().id() : operand->id());
    if (number != nullptr) {
      add(number->toUnsigned());
    } else if (const auto* address = operand->as<Address>()) {
      add(address->offset());
      addOperand(address->base());
    } else if (const auto* variable = operand->as<Variable>()) {
      add(variable->type().id(), variable->isReadOnly() ? 1 : 0);
    }
  }

  void addInstruction(const Instruction& instruction) {
    std::uint32_t operation = std::to_underlying(instruction.op());
    for (const Flag flag :
         {Flag::Volatile, Flag::Private, Flag::Inside, Flag::Delay, Flag::ReturnsTwice})
      operation = 2 * operation + (instruction.has(flag) ? 1 : 0);
    add(operation, instruction.elementType() ? instruction.elementType().id() : 0);
    addDefinition(instruction);
    for (const Value* operand : instruction.operands())
      addOperand(operand);
    for (const Block* block : instruction.blocks())
      add(block->id());
  }

  std::uint64_t hash_ = 0x243f6a8885a308d3;
};

} // namespace

Fingerprint fingerprintOf(const Function& function) {
  Hasher hasher;
  hasher.addBody(function);
  return hasher.result();
}

Fingerprint fingerprintOf(const Module& module) {
  Hasher hasher;
  for (const Global* global : module.globals())
    hasher.addGlobal(*global);
  return hasher.result();
}

} // namespace brisk
