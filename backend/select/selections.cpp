#include "backend/select/selections.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include <ranges>

namespace brisk::codegen {

namespace {

class LocalNumbers {
public:
  LocalNumbers() {
    add(SymbolId::None);
    add(SymbolId::Here);
  }

  SymbolId add(SymbolId symbol) {
    const auto [entry, isNew] = locals_.try_emplace(symbol, static_cast<SymbolId>(locals_.size()));
    if (isNew)
      symbols_.push_back(symbol);
    return entry->second;
  }
  [[nodiscard]] SymbolId of(SymbolId symbol) const { return locals_.at(symbol); }
  [[nodiscard]] SymbolId symbolAt(SymbolId local) const {
    return symbols_.at(std::to_underlying(local));
  }
  [[nodiscard]] std::span<const SymbolId> symbols() const { return std::span(symbols_).subspan(1); }

private:
  boost::unordered_flat_map<SymbolId, SymbolId> locals_;
  std::vector<SymbolId> symbols_;
};

Selection renamed(Selection selection, const auto& rename) {
  for (MachineBlock& block : selection.blocks) {
    block.tableLabel = rename(block.tableLabel);
    for (MachineInstruction& instruction : block.code)
      instruction.operand.symbol = rename(instruction.operand.symbol);
  }
  return selection;
}

} // namespace

Selection Selections::select(const Program& program, const Function& source, ByteFunction& function,
                             const Liveness& liveness) {
  const Frame& frame = *program.functions[&source].frame;
  LocalNumbers numbers;
  Problem problem{function};
  problem.function.renameSymbols([&](SymbolId symbol) { return numbers.add(symbol); });
  for (const SymbolId symbol : numbers.symbols())
    problem.symbols.push_back(program.symbols[symbol]);
  problem.isRecursive.assign_range(frame.calls | std::views::transform(&CallSite::isRecursive));

  if (const auto known = latest_.find(&source);
      known != latest_.end() && known->second.problem == problem) {
    function.blocks = known->second.reordered;
    return renamed(known->second.selection,
                   [&](SymbolId local) { return numbers.symbolAt(local); });
  }
  Selection selection = selectInstructions(program, function, frame, liveness);
  latest_.insert_or_assign(
      &source, Solved{std::move(problem),
                      renamed(selection, [&](SymbolId symbol) { return numbers.of(symbol); }),
                      function.blocks});
  return selection;
}

} // namespace brisk::codegen
