#include "backend/output/data.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

std::string segmentOf(const Variable& variable) {
  if (!variable.segment.empty())
    return variable.segment;
  if (variable.isZeroPage())
    return "ZEROPAGE";
  if (variable.isReadOnly())
    return "RODATA";
  return isBlank(variable) ? "BSS" : "DATA";
}

/// As numbers, since ca65 would translate the characters of a string a second time.
void writeBytes(Listing& listing, const Variable& variable, std::size_t start, std::size_t end) {
  constexpr std::size_t perLine = 16;
  const std::size_t explicitEnd = std::clamp(variable.bytes().size(), start, end);
  for (; start < explicitEnd; start += perLine) {
    std::string numbers;
    for (std::size_t offset = start; offset < std::min(start + perLine, explicitEnd); ++offset)
      numbers += fmt::format(",${:02X}", variable.byteAt(offset));
    listing.statement(".byte {}", numbers.substr(1));
  }
  // A config may fill a segment's gaps with something other than zero.
  if (explicitEnd < end)
    listing.statement(".res {}{}", end - explicitEnd, isBlank(variable) ? "" : ",$00");
}

void writeAddress(Listing& listing, Relocation relocation, const Value* address) {
  std::string expression;
  if (const auto target = asGlobalOffset(address))
    expression = withOffset(labelOf(*target->global), target->offset);
  else
    expression = std::to_string(address->is<Number>() ? address->as<Number>()->toUnsigned() : 0);
  if (relocation.part == AddressPart::Whole)
    listing.statement(".addr {}", expression);
  else
    listing.statement(".byte {}({})", relocation.part == AddressPart::Low ? '<' : '>', expression);
}

} // namespace

void writeVariable(Listing& listing, const Variable& variable, const Crossings& crossings) {
  listing.switchSegment(segmentOf(variable), variable.isZeroPage());
  listing.offerGap(listing.text.size(), listing.text.size(), crossings);
  listing.line("{}:", labelOf(variable));
  std::size_t offset = 0;
  for (std::size_t index = 0; index < variable.relocations().size(); ++index) {
    const Relocation relocation = variable.relocations()[index];
    writeBytes(listing, variable, offset, relocation.offset);
    writeAddress(listing, relocation, variable.operand(index));
    offset = relocation.offset + relocation.size();
  }
  writeBytes(listing, variable, offset,
             std::max<std::size_t>(variable.valueType().size(), variable.bytes().size()));
}

} // namespace brisk::codegen
