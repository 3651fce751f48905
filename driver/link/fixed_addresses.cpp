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

FixedAddresses findFixedAddresses(const Module& module) {
  FixedAddresses fixed;
  for (const Function* function : module.functions()) {
    for (const Instruction* instruction : function->instructions())
      addOperands(fixed, *instruction);
    for (const std::string& line : split(function->assembly, "\n"))
      addAssemblyLine(fixed, line);
  }
  return fixed;
}

std::string withGuards(const std::string& assembly, const FixedAddresses& fixed) {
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
    return assembly;
  return "code_start:\n" + assembly +
         "\n; The program must stay clear of the addresses that it uses by number.\n"
         ".global __BSS_RUN__, __BSS_SIZE__\n" +
         guards;
}

} // namespace brisk
