#include "backend/output/code.h"

#include "backend/finish/layout.h"

namespace brisk::codegen {

namespace {

class CodeWriter {
public:
  CodeWriter(Listing& listing, const MachineFunction& function)
      : listing_(listing), function_(function), isTarget_(function.blocks.size()) {}

  Crossings write(const Program& program) {
    const std::vector<int> sizes = codeSizes();
    const std::vector<PlacedBlock> layout =
        layOut(function_, sizes, program.bytePrice(), program.target.isCmos);
    for (const PlacedBlock& placed : layout)
      markTargets(placed);
    for (const PlacedBlock& placed : layout)
      writeBlock(placed);
    for (const PlacedBlock& placed : layout)
      writeTable(function_.blocks[placed.block]);
    if (function_.trampoline != SymbolId::None) {
      listing_.line("{}:", listing_.nameOf(function_.trampoline));
      listing_.statement("jmp ({})", listing_.nameOf(function_.vector));
    }
    listing_.endQuotes();
    return program.mayHaveGaps() ? crossingsOf(layout, sizes) : Crossings();
  }

private:
  [[nodiscard]] std::vector<int> codeSizes() const {
    std::vector<int> sizes(function_.blocks.size());
    for (std::size_t id = 0; id < sizes.size(); ++id)
      for (const MachineInstruction& instruction : function_.blocks[id].code)
        sizes[id] += byteCount(instruction);
    return sizes;
  }

  [[nodiscard]] int byteCount(const MachineInstruction& instruction) const {
    const Symbol* text = assemblyOf(instruction);
    return static_cast<int>(text != nullptr ? text->size : sizeOf(modeOf(instruction)));
  }

  [[nodiscard]] Crossings crossingsOf(const std::vector<PlacedBlock>& layout,
                                      const std::vector<int>& sizes) const {
    std::vector<int> starts(sizes.size());
    for (int offset = 0; const PlacedBlock& placed : layout) {
      starts[placed.block] = offset;
      offset += sizes[placed.block] + placed.exitSize();
    }
    Crossings crossings;
    for (const PlacedBlock& placed : layout) {
      const MachineBlock& block = function_.blocks[placed.block];
      int offset = starts[placed.block];
      for (const auto [index, instruction] : std::views::enumerate(block.code)) {
        offset += byteCount(instruction);
        if (instruction.mode != Mode::Relative)
          continue;
        int end = offset;
        for (const auto& skipped :
             std::span(block.code).subspan(index + 1, 1 + instruction.operand.offset))
          end += byteCount(skipped);
        crossings.addBranch(offset, end, block.frequency * (1 - instruction.fallChance));
      }
      const auto addBranch = [&](unsigned target) {
        offset += 2;
        crossings.addBranch(offset, starts[target], block.frequency * block.chanceOf(target));
      };
      if (placed.taken != noNode && !placed.isLong && placed.relay == noNode)
        addBranch(placed.taken);
      if (placed.jumpsByBranch)
        addBranch(placed.jump);
    }
    return crossings;
  }

  void markTargets(const PlacedBlock& placed) {
    for (const unsigned target : {placed.taken, placed.jump})
      if (target != noNode)
        isTarget_[target] = 1;
    for (const unsigned target : function_.blocks[placed.block].table)
      isTarget_[target] = 1;
  }

  [[nodiscard]] const Symbol* assemblyOf(const MachineInstruction& instruction) const {
    const Symbols& symbols = listing_.symbols();
    return symbols.is(instruction.operand, SymbolKind::Assembly)
               ? &symbols[instruction.operand.symbol]
               : nullptr;
  }

  [[nodiscard]] std::string labelOf(unsigned block) const {
    const std::string& name = function_.blocks[block].name;
    return fmt::format("@{}_{}", name.empty() ? "L" : asIdentifier(name), block);
  }

  [[nodiscard]] Mode modeOf(const MachineInstruction& instruction) const {
    if (instruction.label != SymbolId::None)
      return instruction.mode;
    return shortestMode(instruction, listing_.isInZeroPage(instruction.operand));
  }

  void writeBlock(const PlacedBlock& exit) {
    const unsigned id = exit.block;
    if (isTarget_[id] != 0)
      listing_.line("{}:", labelOf(id));
    int skipped = 0; // Instructions still to be written before a skip lands.
    for (const MachineInstruction& instruction : function_.blocks[id].code) {
      listing_.quote(instruction.source);
      if (instruction.label != SymbolId::None)
        listing_.line("{}:", listing_.nameOf(instruction.label));
      if (const Symbol* text = assemblyOf(instruction))
        listing_.inlineAssembly(text->name, instruction.source);
      else
        listing_.statement("{}{}", nameOf(instruction.mnemonic), operandOf(instruction));
      if (instruction.mode == Mode::Relative)
        skipped = 1 + instruction.operand.offset;
      else if (std::exchange(skipped, std::max(skipped - 1, 0)) == 1)
        listing_.line(":");
    }
    writeExit(exit);
  }

  void writeExit(const PlacedBlock& exit) {
    const auto relayLabel = [&](unsigned block) { return labelOf(block) + "_jump"; };
    const auto writeJump = [&](unsigned target) {
      if (exit.isRelay)
        listing_.line("{}:", relayLabel(exit.block));
      listing_.statement("jmp {}", labelOf(target));
    };
    if (exit.isLong) {
      listing_.statement("{} *+5", nameOf(oppositeBranch(exit.branch)));
      writeJump(exit.taken);
    } else if (exit.taken != noNode) {
      listing_.statement("{} {}", nameOf(exit.branch),
                         exit.relay != noNode ? relayLabel(exit.relay) : labelOf(exit.taken));
    }
    if (exit.jumpsByBranch)
      listing_.statement("{} {}",
                         exit.taken != noNode ? nameOf(oppositeBranch(exit.branch)) : "bra",
                         labelOf(exit.jump));
    else if (exit.jump != noNode)
      writeJump(exit.jump);
  }

  [[nodiscard]] std::string operandOf(const MachineInstruction& instruction) const {
    const Mode mode = modeOf(instruction);
    if (mode == Mode::Implied)
      return {};
    std::string address = listing_.spell(instruction.operand);
    // ca65 would pick zero page for these, and our sizes and wrapping must hold.
    const bool looksLikeZeroPage = listing_.isInZeroPage({instruction.operand.symbol, 0}) &&
                                   (instruction.operand.symbol != SymbolId::None ||
                                    listing_.isInZeroPage(instruction.operand));
    if (mode >= Mode::Absolute && mode <= Mode::AbsoluteY && looksLikeZeroPage)
      address.insert(0, "a:");
    switch (mode) {
    case Mode::Accumulator: return " a";
    case Mode::Relative: return " :+";
    case Mode::Immediate:
      if (instruction.part == AddressPart::Whole)
        return " #" + address;
      return fmt::format(" #{}({})", instruction.part == AddressPart::Low ? '<' : '>', address);
    case Mode::ZeroPageX:
    case Mode::AbsoluteX: return " " + address + ",x";
    case Mode::ZeroPageY:
    case Mode::AbsoluteY: return " " + address + ",y";
    case Mode::ZeroPageIndirect:
    case Mode::Indirect: return " (" + address + ")";
    case Mode::IndirectX: return " (" + address + ",x)";
    case Mode::IndirectY: return " (" + address + "),y";
    default: return " " + address;
    }
  }

  void writeTable(const MachineBlock& block) {
    if (block.table.empty())
      return;
    const std::string& label = listing_.nameOf(block.tableLabel);
    if (block.code.back().mnemonic == Mnemonic::Rts) {
      // `rts` goes to the byte after the address that it pulls.
      listing_.line("{}:", label);
      for (const char half : {'<', '>'})
        for (const unsigned target : block.table)
          listing_.statement(".byte {}({}-1)", half, labelOf(target));
      return;
    }
    // The entries must share a page. A config may allow no alignment, but of two copies in a row,
    // one is sure to.
    const std::size_t size = 2 * block.table.size();
    listing_.line("{0} = *+(.hibyte(*) <> .hibyte(*+{1}))*{2}", label, size - 1, size);
    listing_.statement(".repeat 2");
    for (const unsigned target : block.table)
      listing_.statement(".addr {}", labelOf(target));
    listing_.statement(".endrepeat");
  }

  Listing& listing_;
  const MachineFunction& function_;
  std::vector<char> isTarget_;
};

} // namespace

Crossings writeCode(Listing& listing, const MachineFunction& function, const Program& program) {
  return CodeWriter(listing, function).write(program);
}

} // namespace brisk::codegen
