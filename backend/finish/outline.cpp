#include "backend/finish/outline.h"

#include <algorithm>
#include <queue>

namespace brisk::codegen {

namespace {

constexpr unsigned longestRun = 40;
constexpr int callSize = 3;

bool leaves(Mnemonic mnemonic) {
  return mnemonic == Mnemonic::Jsr || mnemonic == Mnemonic::Jmp || mnemonic == Mnemonic::Rts;
}

class Outliner {
public:
  Outliner(Program& program, const ZeroPagePlan& zeroPage, const Overlay& overlay)
      : program_(program), zeroPage_(zeroPage), overlay_(overlay) {}

  void addBlock(MachineBlock& block, double frequency) {
    blocks_.emplace_back(&block, items_.size());
    unsigned skipped = 0;
    for (const MachineInstruction& instruction : block.code) {
      const bool isZeroPage = zeroPage_.holds(instruction.operand, program_.symbols);
      items_.push_back(
          {&instruction,
           isMovable(instruction) && block.table.empty() ? kindOf(instruction) : noNode,
           static_cast<int>(sizeOf(shortestMode(instruction, isZeroPage))), frequency,
           skipped != 0});
      skipped = instruction.mode == Mode::Relative ? 1 + instruction.operand.offset
                                                   : std::max(skipped, 1U) - 1;
    }
    items_.emplace_back();
  }

  void run(const std::string& segment) {
    std::vector<unsigned> starts;
    for (unsigned start = 0; start < items_.size(); ++start)
      if (!items_[start].isSkipped)
        starts.push_back(start);
    findRepeats(starts, 0);
    // Taking one repeat spoils others, so each is priced again when its turn comes.
    while (!queue_.empty()) {
      Repeat& repeat = repeats_[queue_.top().second];
      const auto [promised, index] = queue_.top();
      queue_.pop();
      const auto [gain, sites] = appraise(repeat);
      if (gain >= promised)
        share(sites, repeat.length, segment);
      else if (gain > 0)
        queue_.emplace(gain, index);
    }
    rewrite();
  }

private:
  struct Item {
    const MachineInstruction* instruction = nullptr; ///< Null between blocks.
    unsigned kind = noNode; ///< Equal for equal instructions, or `noNode` for one that must stay.
    int size = 0;
    double frequency = 0;
    bool isSkipped = false; ///< A branch just before goes round it.
    bool isTaken = false;
    std::optional<MachineInstruction> call; ///< What stands in for the run that starts here.
  };
  struct Repeat {
    std::vector<unsigned> starts;
    unsigned length;
  };

  /// A subroutine has another stack pointer, and cannot see its caller's local labels.
  [[nodiscard]] bool isMovable(const MachineInstruction& instruction) const {
    using enum Mnemonic;
    const SymbolId symbol = instruction.operand.symbol;
    if (instruction.label != SymbolId::None || symbol == SymbolId::Here ||
        instruction.mnemonic == Tsx || instruction.mnemonic == Pha)
      return false;
    return symbol == SymbolId::None || (program_.symbols[symbol].kind != SymbolKind::Assembly &&
                                        !program_.symbols[symbol].name.starts_with('@'));
  }

  unsigned kindOf(const MachineInstruction& instruction) {
    const auto [symbol, offset] = instruction.operand;
    std::tuple<int, unsigned, int> place{0, static_cast<unsigned>(symbol), offset};
    if (const auto byte = zeroPage_.addresses.find(symbol); byte != zeroPage_.addresses.end())
      place = {1, byte->second.source, offset + byte->second.offset};
    else if (const auto cell = overlay_.offsets.find(symbol); cell != overlay_.offsets.end())
      place = {2, static_cast<unsigned>(program_.frames[program_.symbols[symbol].frame].region),
               offset + cell->second};
    const Mode mode =
        shortestMode(instruction, zeroPage_.holds(instruction.operand, program_.symbols));
    return kinds_.try_emplace({instruction.mnemonic, mode, instruction.part, place}, kinds_.size())
        .first->second;
  }

  /// The runs at `starts` are alike for `length` instructions.
  void findRepeats(const std::vector<unsigned>& starts, unsigned length) {
    if (length > 1) {
      Repeat repeat{starts, length};
      if (const double gain = appraise(repeat).first; gain > 0) {
        queue_.emplace(gain, repeats_.size());
        repeats_.push_back(std::move(repeat));
      }
    }
    // A call can only end a run, where it becomes a jump and takes no more of the stack.
    if (length == longestRun ||
        (length > 0 && leaves(items_[starts[0] + length - 1].instruction->mnemonic)))
      return;
    std::map<unsigned, std::vector<unsigned>> byNext;
    for (const unsigned start : starts)
      byNext[items_[start + length].kind].push_back(start);
    for (const auto& [kind, group] : byNext)
      if (kind != noNode && group.size() > 1)
        findRepeats(group, length + 1);
  }

  /// What sharing would gain, and the places that are still free and worth it.
  [[nodiscard]] std::pair<double, std::vector<unsigned>> appraise(const Repeat& repeat) const {
    const auto runAt = [&](unsigned start) {
      return std::span(items_).subspan(start, repeat.length);
    };
    int size = 0;
    for (const Item& item : runAt(repeat.starts[0]))
      size += item.size;
    const bool endsItself = leaves(runAt(repeat.starts[0]).back().instruction->mnemonic);
    // Cold code is seldom as cold as its estimate, so cycles count for more.
    const double cycles = 4 * (endsItself ? 3 : 12);
    double gain = -program_.bytePrice() * (size + (endsItself ? 0 : 1));
    std::vector<unsigned> sites;
    for (const unsigned start : repeat.starts) {
      const double saving =
          program_.bytePrice() * (size - callSize) - cycles * items_[start].frequency;
      if (saving <= 0 || items_[start + repeat.length].isSkipped ||
          (!sites.empty() && start < sites.back() + repeat.length) ||
          std::ranges::any_of(runAt(start), &Item::isTaken))
        continue;
      sites.push_back(start);
      gain += saving;
    }
    return {gain, sites};
  }

  void share(const std::vector<unsigned>& sites, unsigned length, const std::string& segment) {
    SharedRun& shared = program_.sharedRuns.emplace_back(
        SharedRun{program_.symbols.add(
                      {SymbolKind::Label, "shared" + std::to_string(program_.sharedRuns.size())}),
                  segment});
    for (const Item& item : std::span(items_).subspan(sites[0], length))
      shared.code.push_back(*item.instruction);
    Mnemonic& last = shared.code.back().mnemonic;
    const Mnemonic call =
        last == Mnemonic::Rts || last == Mnemonic::Jmp ? Mnemonic::Jmp : Mnemonic::Jsr;
    if (last == Mnemonic::Jsr)
      last = Mnemonic::Jmp;
    else if (!leaves(last))
      shared.code.push_back({Mnemonic::Rts});
    for (const unsigned start : sites) {
      items_[start].call = {call,
                            Mode::Absolute,
                            {shared.label},
                            AddressPart::Whole,
                            items_[start].instruction->source};
      for (Item& item : std::span(items_).subspan(start, length))
        item.isTaken = true;
    }
  }

  void rewrite() {
    for (const auto& [block, first] : blocks_) {
      Code code;
      for (const Item& item : std::span(items_).subspan(first, block->code.size()))
        if (item.call || !item.isTaken)
          code.push_back(item.call.value_or(*item.instruction));
      block->code = std::move(code);
    }
  }

  Program& program_;
  const ZeroPagePlan& zeroPage_;
  const Overlay& overlay_;
  std::vector<Item> items_;
  std::vector<std::pair<MachineBlock*, std::size_t>> blocks_; ///< With their first items.
  std::map<std::tuple<Mnemonic, Mode, AddressPart, std::tuple<int, unsigned, int>>, unsigned>
      kinds_;
  std::vector<Repeat> repeats_;
  std::priority_queue<std::pair<double, std::size_t>> queue_; ///< Of repeats, by gain.
};

} // namespace

void outlineRepeats(Program& program, const ZeroPagePlan& zeroPage, const Overlay& overlay) {
  std::map<std::string, Outliner> bySegment;
  for (const Function* function : program.plan.calleesFirst()) {
    Outliner& outliner =
        bySegment.try_emplace(segmentOf(*function), program, zeroPage, overlay).first->second;
    // Its assembly may know how deep the stack is.
    if (!function->has(Trait::Assembly)) {
      MachineFunction& code = program.functions[function].code;
      const Graph graph = code.controlFlow();
      const LoopForest loops = findNaturalLoops(graph, DominatorTree(graph));
      for (const unsigned block : reversePostorder(graph)) {
        // Each arm of a large switch looks cold, but one of them runs on every trip.
        const unsigned loop = loops.innermost[block];
        const unsigned busiest = loop == noNode ? block : loops.loops[loop].nodes[0];
        outliner.addBlock(code.blocks[block], code.blocks[busiest].frequency);
      }
    }
  }
  for (auto& [segment, outliner] : bySegment)
    outliner.run(segment);
}

} // namespace brisk::codegen
