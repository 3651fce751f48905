#include "backend/prepare/pages.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

/// Smaller arrays seldom cross a page, and may do better still in zero page.
constexpr unsigned smallestArray = 40;

bool mayPlace(const Program& program, const Variable& variable) {
  return variable.isDefined() && variable.linkage == Linkage::Internal &&
         variable.segment.empty() && isBlank(variable) && !variable.isZeroPage() &&
         variable.valueType().size() >= smallestArray && !program.facts.isShared(&variable);
}

} // namespace

void placeArraysInPages(Program& program) {
  std::vector<Symbol*> arrays;
  for (const Variable* variable : program.module.variables())
    if (mayPlace(program, *variable))
      arrays.push_back(&program.symbols[program.symbols.of(*variable)]);
  std::ranges::stable_sort(arrays, std::greater(), &Symbol::size);

  std::vector<unsigned> ends; // Where the unused rest of each page starts.
  unsigned top = 0;
  unsigned used = 0;
  for (Symbol* array : arrays) {
    const auto gap =
        std::ranges::find_if(ends, [&](unsigned end) { return array->size <= -end % pageSize; });
    if (gap != ends.end()) {
      array->pageOffset = std::exchange(*gap, *gap + array->size);
    } else {
      const unsigned start = top + -top % pageSize;
      // The rest of the spare RAM is for recursion.
      if (start - used + pageSize > program.target.spareRam / 2)
        continue;
      array->pageOffset = start;
      ends.push_back(start + array->size);
    }
    top = ends.back();
    used += array->size;
  }
  program.pagedSize = top;
}

} // namespace brisk::codegen
