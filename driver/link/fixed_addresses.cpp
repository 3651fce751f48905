#include "driver/link/fixed_addresses.h"

#include "backend/symbols.h"
#include "driver/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace brisk {
namespace {

using codegen::pageSize;

constexpr long pointerSize = 2;

void add(FixedAddresses& fixed, long address, long extent) {
  // Address 0 is the null pointer, or the start of a loop that clears all of zero page.
  if (address != 0)
    fixed.extents[address] = std::max(fixed.extents[address], extent);
}

long extentOf(const Instruction& instruction, unsigned operand) {
  switch (instruction.op()) {
  case Op::Load:
  case Op::Store: return operand == 0 ? instruction.accessType().size() : pointerSize;
  case Op::MemCopy:
  case Op::MemSet:
    if (const auto* length = instruction.operands().back()->as<Number>())
      return length->toUnsigned();
    return pageSize;
  case Op::Gep: return pageSize;
  default: return pointerSize;
  }
}

std::vector<const Value*> termsOf(const Value* value) {
  // Optimised sums share their operands, so a long one could take for ever.
  constexpr std::size_t mostTerms = 16;
  std::vector terms{value};
  for (std::size_t index = 0; index < terms.size() && terms.size() < mostTerms;) {
    const auto* sum = terms[index]->as<Instruction>();
    if (sum != nullptr && (sum->op() == Op::Add || sum->op() == Op::Or)) {
      terms[index] = sum->operand(0);
      terms.push_back(sum->operand(1));
    } else {
      ++index;
    }
  }
  return terms;
}

/// Adds the constant part of an integer that becomes a pointer, unless that is only an offset.
void addBaseOfSum(FixedAddresses& fixed, const Instruction& instruction) {
  if (instruction.op() != Op::IntToPtr)
    return;
  std::uint16_t base = 0;
  bool addsOnlyBytes = true;
  for (const Value* term : termsOf(instruction.operand(0))) {
    if (match(term, Op::PtrToInt) != nullptr)
      return;
    if (const auto* number = term->as<Number>())
      base += number->toUnsigned();
    else
      addsOnlyBytes &= match(term, Op::ZExt) != nullptr;
  }
  // In `screen + 40`, the variable is the address.
  if (base >= pageSize || addsOnlyBytes)
    add(fixed, base, pageSize);
}

/// Adds the pointers in the part of the initialiser that has this type and offset.
void addPointers(FixedAddresses& fixed, const Variable& variable, Type type, std::size_t offset) {
  if (type.isPointer()) {
    add(fixed, variable.byteAt(offset) + pageSize * variable.byteAt(offset + 1), pointerSize);
    return;
  }
  const std::size_t parts = type.isArray()    ? type.count()
                            : type.isStruct() ? type.members().size()
                                              : 0;
  for (std::size_t index = 0; index < parts; ++index)
    addPointers(fixed, variable, type.typeAt(index), offset + type.offsetOf(index));
}

void addOperands(FixedAddresses& fixed, const Instruction& instruction) {
  for (unsigned index = 0; index < instruction.operandCount(); ++index) {
    const auto* number = instruction.operand(index)->as<Number>();
    if (number == nullptr || !number->type().isPointer())
      continue;
    fixed.isAnyCalled |= instruction.op() == Op::Call && index == 0;
    add(fixed, number->toUnsigned(), extentOf(instruction, index));
  }
}

void addAssemblyLine(FixedAddresses& fixed, const std::string& line) {
  const std::vector<std::string> words = split(lowered(line), " \t(),+");
  const auto address = words.size() > 1 ? parseNumber(words[1]) : std::nullopt;
  if (!address)
    return;
  fixed.isAnyCalled |= words[0] == "jsr" || words[0] == "jmp";
  add(fixed, *address, words.back() == "x" ? pageSize : pointerSize);
}

} // namespace

FixedAddresses findBaseAddresses(const Module& module) {
  FixedAddresses fixed;
  for (const Variable* variable : module.variables())
    if (!variable->bytes().empty())
      addPointers(fixed, *variable, variable->valueType(), 0);
  for (const Function* function : module.definedFunctions())
    for (const Instruction* instruction : function->instructions())
      addBaseOfSum(fixed, *instruction);
  return fixed;
}

void addUsedAddresses(FixedAddresses& fixed, const Module& module) {
  for (const Function* function : module.functions()) {
    for (const Instruction* instruction : function->instructions()) {
      addOperands(fixed, *instruction);
      addBaseOfSum(fixed, *instruction);
    }
    for (const std::string& line : split(function->assembly, "\n"))
      addAssemblyLine(fixed, line);
  }
}

void addGuards(Assembly& assembly, const FixedAddresses& fixed) {
  std::string guards;
  long guardedPage = 0;
  // The lowest address in each page is the first that a growing program meets.
  for (const long address : std::views::keys(fixed.extents))
    if (address / pageSize > guardedPage) {
      guardedPage = address / pageSize;
      guards += fmt::format(".assert ${0:04X} < code_start && ${0:04X} < __BSS_RUN__ || "
                            "${0:04X} >= __BSS_RUN__ + __BSS_SIZE__, lderror, "
                            "\"the program overflows memory area at ${0:04X}\"\n",
                            address);
    }
  if (guards.empty())
    return;
  assembly.prepend("code_start:\n");
  assembly.text += "\n; The program must stay clear of the addresses that it uses by number.\n"
                   ".global __BSS_RUN__, __BSS_SIZE__\n" +
                   guards;
}

} // namespace brisk
