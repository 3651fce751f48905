#include "backend/finish/pages.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

struct PagedArray {
  Symbol* symbol;
  double reads = 0;
  /// How far below the array its busiest base lies, as for `array-1,x`, modulo a page. It is the
  /// base that must start a page.
  unsigned lead = 0;

  [[nodiscard]] unsigned extent() const { return lead + symbol->size; }
};

bool mayPlace(const Program& program, const Symbol& symbol) {
  const Variable* variable = symbol.global != nullptr ? symbol.global->as<Variable>() : nullptr;
  return variable != nullptr && variable->isDefined() && variable->linkage == Linkage::Internal &&
         variable->segment.empty() && isBlank(*variable) && !symbol.isZeroPage &&
         !program.facts.isShared(variable);
}

/// How often each base is read from with an index. A pointer made from one is taken to be.
std::map<SymbolOffset, double> countReads(const Program& program) {
  std::map<SymbolOffset, double> reads;
  for (const Function* function : program.plan.calleesFirst())
    for (const MachineBlock& block : program.functions[function].code.blocks)
      for (const MachineInstruction& instruction : block.code) {
        const bool isIndexed =
            instruction.mode == Mode::AbsoluteX || instruction.mode == Mode::AbsoluteY;
        if (instruction.part == AddressPart::High ||
            (isIndexed &&
             findForm(instruction.mnemonic, instruction.mode)->access == MemoryAccess::Read))
          reads[instruction.operand] += block.frequency;
      }
  return reads;
}

std::vector<PagedArray> hotArrays(Program& program, const ZeroPagePlan& zeroPage) {
  std::map<SymbolId, PagedArray> arrays;
  for (const auto& [base, reads] : countReads(program)) {
    if (base.symbol == SymbolId::None || zeroPage.addresses.contains(base.symbol))
      continue;
    Symbol& symbol = program.symbols[base.symbol];
    const bool isWithinReach = symbol.size > pageSize || base.offset < 0;
    if (mayPlace(program, symbol) && reads > arrays[base.symbol].reads)
      arrays[base.symbol] = {&symbol, reads,
                             isWithinReach ? static_cast<unsigned>(-base.offset) % pageSize : 0};
  }
  std::vector<PagedArray> hot;
  // A page that is wasted must be cleared, which takes longer than this many crossings.
  constexpr double fewestReads = 4000;
  for (const auto& [id, array] : arrays)
    if (array.reads > fewestReads)
      hot.push_back(array);
  return hot;
}

} // namespace

void placeArraysInPages(Program& program, const ZeroPagePlan& zeroPage) {
  std::vector<PagedArray> arrays = hotArrays(program, zeroPage);
  std::ranges::stable_sort(arrays, std::greater(), &PagedArray::extent);

  std::vector<unsigned> ends; // Where the unused rest of each page starts.
  unsigned used = 0;
  for (const PagedArray& array : arrays) {
    auto end = std::ranges::find_if(
        ends, [&](unsigned each) { return array.extent() <= -each % pageSize; });
    if (end == ends.end()) {
      const unsigned start = program.pagedSize + -program.pagedSize % pageSize;
      // The other half of the spare RAM is for recursion.
      if (start + array.lead - used + pageSize > program.target.spareRam / 2)
        continue;
      end = ends.insert(end, start);
    }
    array.symbol->pageOffset = *end + array.lead;
    *end += array.extent();
    used += array.symbol->size;
    program.pagedSize = ends.back();
  }
}

std::map<const Global*, Crossings> crossingsOfArrays(const Program& program) {
  std::map<const Global*, Crossings> arrays;
  if (!program.mayHaveGaps())
    return arrays;
  for (const auto& [base, reads] : countReads(program))
    if (program.symbols.is(base, SymbolKind::Global)) {
      const Symbol& array = program.symbols[base.symbol];
      arrays[array.global].addReads(base.offset, static_cast<int>(array.size), reads);
    }
  return arrays;
}

} // namespace brisk::codegen
