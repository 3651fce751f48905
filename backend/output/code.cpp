#include "backend/output/code.h"

#include "backend/finish/flow.h"

namespace brisk::codegen {

namespace {

class CodeWriter {
public:
  CodeWriter(Listing& listing, const MachineFunction& function)
      : listing_(listing), function_(function), order_(layOut(function)),
        exits_(function.blocks.size()), isTarget_(function.blocks.size()) {}

  void write() {
    for (std::size_t index = 0; index < order_.size(); ++index)
      planExit(order_[index], index + 1 < order_.size() ? order_[index + 1] : noNode);
    while (lengthenBranches()) {
    }
    for (const unsigned block : order_)
      writeBlock(block);
    for (const unsigned block : order_)
      writeTable(function_.blocks[block]);
    if (function_.trampoline != SymbolId::None) {
      listing_.line("{}:", listing_.nameOf(function_.trampoline));
      listing_.statement("jmp ({})", listing_.nameOf(function_.vector));
    }
    listing_.endQuotes();
  }

private:
  /// A branch to `taken`, then a jump to `jump`. Either may be absent.
  struct Exit {
    Mnemonic branch = Mnemonic::Bne;
    unsigned taken = noNode;
    unsigned jump = noNode;
    bool isLong = false; ///< The opposite branch goes round a jump.
    /// After a branch, the opposite one is as good as a jump, and shorter.
    bool jumpsByBranch = false;
    int start = 0; ///< Of the block, in bytes.
    int codeSize = 0;
  };

  void planExit(unsigned id, unsigned following) {
    const MachineBlock& block = function_.blocks[id];
    Exit exit{block.branch, block.taken, block.next};
    if (exit.taken != noNode &&
        (exit.taken == following || (exit.jump != following && block.takenChance < 0.5)))
      exit = {oppositeBranch(block.branch), block.next, block.taken};
    if (exit.jump == following)
      exit.jump = noNode;
    exit.jumpsByBranch = exit.taken != noNode && exit.jump != noNode;
    for (const MachineInstruction& instruction : block.code)
      exit.codeSize += static_cast<int>(sizeOf(modeOf(instruction)));
    for (const unsigned target : {exit.taken, exit.jump})
      if (target != noNode)
        isTarget_[target] = 1;
    for (const unsigned target : block.table)
      isTarget_[target] = 1;
    exits_[id] = exit;
  }

  static int branchSize(const Exit& exit) { return exit.taken == noNode ? 0 : exit.isLong ? 5 : 2; }
  static int jumpSize(const Exit& exit) {
    return exit.jump == noNode ? 0 : exit.jumpsByBranch ? 2 : 3;
  }

  bool lengthenBranches() {
    int address = 0;
    for (const unsigned block : order_) {
      Exit& exit = exits_[block];
      exit.start = address;
      address += exit.codeSize + branchSize(exit) + jumpSize(exit);
    }
    const auto reaches = [&](int from, unsigned target) {
      const int distance = exits_[target].start - from;
      return distance >= -128 && distance <= 127;
    };
    bool hasGrown = false;
    for (const unsigned block : order_) {
      Exit& exit = exits_[block];
      const int afterBranch = exit.start + exit.codeSize + 2;
      if (exit.taken != noNode && !exit.isLong && !reaches(afterBranch, exit.taken)) {
        hasGrown = true;
        if (std::exchange(exit.jumpsByBranch, false)) {
          std::swap(exit.taken, exit.jump);
          exit.branch = oppositeBranch(exit.branch);
        } else {
          exit.isLong = true;
        }
      } else if (exit.jumpsByBranch && !reaches(afterBranch + 2, exit.jump)) {
        hasGrown = true;
        exit.jumpsByBranch = false;
      }
    }
    return hasGrown;
  }

  [[nodiscard]] std::string labelOf(unsigned block) const {
    const std::string& name = function_.blocks[block].name;
    return fmt::format("@{}_{}", name.empty() ? "L" : asIdentifier(name), block);
  }

  [[nodiscard]] Mode modeOf(const MachineInstruction& instruction) const {
    return shortestMode(instruction, listing_.isInZeroPage(instruction.operand));
  }

  void writeBlock(unsigned id) {
    if (isTarget_[id] != 0)
      listing_.line("{}:", labelOf(id));
    bool isSkipped = false;
    for (const MachineInstruction& instruction : function_.blocks[id].code) {
      listing_.quote(instruction.source);
      listing_.statement("{}{}", nameOf(instruction.mnemonic), operandOf(instruction));
      if (std::exchange(isSkipped, instruction.mode == Mode::Relative))
        listing_.line(":");
    }
    const Exit& exit = exits_[id];
    if (exit.isLong) {
      listing_.statement("{} *+5", nameOf(oppositeBranch(exit.branch)));
      listing_.statement("jmp {}", labelOf(exit.taken));
    } else if (exit.taken != noNode) {
      listing_.statement("{} {}", nameOf(exit.branch), labelOf(exit.taken));
    }
    if (exit.jump != noNode)
      listing_.statement("{} {}", exit.jumpsByBranch ? nameOf(oppositeBranch(exit.branch)) : "jmp",
                         labelOf(exit.jump));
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
    case Mode::IndirectY: return " (" + address + "),y";
    default: return " " + address;
    }
  }

  /// `rts` goes to the byte after the address that it pulls.
  void writeTable(const MachineBlock& block) {
    if (block.table.empty())
      return;
    listing_.line("{}:", listing_.nameOf(block.tableLabel));
    for (const char half : {'<', '>'})
      for (const unsigned target : block.table)
        listing_.statement(".byte {}({}-1)", half, labelOf(target));
  }

  Listing& listing_;
  const MachineFunction& function_;
  std::vector<unsigned> order_;
  std::vector<Exit> exits_;
  std::vector<char> isTarget_;
};

} // namespace

void writeCode(Listing& listing, const MachineFunction& function) {
  CodeWriter(listing, function).write();
}

} // namespace brisk::codegen
