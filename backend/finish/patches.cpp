#include "backend/finish/patches.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

/// Loops of unknown length often turn out short, and a patch that is not repaid loses much more
/// than one that is repaid gains. So repeated writes count for more than their estimate.
constexpr double caution = 4;
/// A branch may have to go round a write and all its repeats, which take three bytes each.
constexpr std::size_t mostReaders = 40;

/// An instruction that names a home.
struct Reference {
  MachineInstruction* instruction;
  double frequency;

  [[nodiscard]] const InstructionForm& form() const {
    return *findForm(instruction->mnemonic, instruction->mode);
  }
  [[nodiscard]] bool goesThrough() const {
    return instruction->holdsPointer || instruction->mode != Mode::Absolute;
  }
  [[nodiscard]] bool writes() const {
    return !goesThrough() && form().access != MemoryAccess::Read;
  }
};

class Patcher {
public:
  Patcher(Program& program, MachineFunction& function)
      : program_(program), function_(function),
        // With little zero page, a home may well end up outside it, a cycle and a byte dearer.
        farChance_(program.hasRoomInZeroPage() ? 0 : 0.5) {
    constexpr double skippedShare = 0.1;
    for (MachineBlock& block : function.blocks) {
      bool isSkipped = false;
      for (MachineInstruction& instruction : block.code) {
        references_[instruction.operand.symbol].push_back(
            {&instruction, block.frequency * (isSkipped ? skippedShare : 1)});
        isSkipped = instruction.mode == Mode::Relative;
      }
    }
  }

  /// Returns whether the home is still needed.
  bool consider(SymbolId home) {
    const std::vector<Reference>& references = references_[home];
    const bool isPointer = program_.symbols[home].size == 2;
    const double nearChance = isPointer ? 1 : 1 - farChance_;

    double perReader = 0; // The writes that one more patched reader needs.
    bool mayRepeatWrites = true;
    std::vector<Reference> readers;
    for (const Reference& reference : references) {
      if (reference.writes()) {
        perReader += price(reference, caution * reference.form().cycles, 3);
        mayRepeatWrites &= (reference.form().reads & cpu::carry) == 0;
      } else if (isPointer
                     ? reference.goesThrough()
                     : findForm(reference.instruction->mnemonic, Mode::Immediate) != nullptr) {
        readers.push_back(reference);
      }
    }
    mayRepeatWrites &= readers.size() <= mostReaders;
    const auto gainOf = [&](const Reference& reader) {
      return isPointer ? price(reader, 1, -1) : price(reader, 2 - nearChance, 1 - nearChance);
    };
    std::ranges::stable_sort(readers, std::greater(), gainOf);
    std::vector<Reference> chosen;
    std::ranges::copy_if(readers, std::back_inserter(chosen), [&](const Reference& reader) {
      return reader.instruction->holdsPointer || (mayRepeatWrites && gainOf(reader) > perReader);
    });
    double gain = 0;
    for (const Reference& reader : chosen)
      gain += gainOf(reader) - perReader;

    // Without its home, the value lives in its first patched reader.
    std::vector<Reference> hosts = isPointer ? readers : chosen;
    if (hosts.empty() && !readers.empty())
      hosts = {readers[0]};
    double gainWithoutHome = perReader;
    for (const Reference& reference : references) {
      const bool isHost =
          std::ranges::contains(hosts, reference.instruction, &Reference::instruction);
      gainWithoutHome +=
          isHost ? gainOf(reference) - perReader : -nearChance * price(reference, 1, 1);
    }
    const bool dropsHome =
        !hosts.empty() && (mayRepeatWrites || hosts.size() == 1) && gainWithoutHome > gain;
    patch(references, dropsHome ? hosts : chosen, dropsHome);
    return !dropsHome;
  }

  /// Adds the repeated writes. They go in last, since that moves the instructions.
  void finish() {
    for (MachineBlock& block : function_.blocks) {
      Code code;
      for (const MachineInstruction& instruction : block.code) {
        const auto repeats = repeats_.find(&instruction);
        if (repeats != repeats_.end() && !code.empty() && code.back().mode == Mode::Relative)
          code.back().operand.offset = static_cast<int>(repeats->second.size());
        code.push_back(instruction);
        if (repeats != repeats_.end())
          code.append_range(repeats->second);
      }
      block.code = std::move(code);
    }
  }

private:
  [[nodiscard]] double price(const Reference& reference, double cycles, double bytes) const {
    return reference.frequency * cycles + program_.bytePrice() * bytes;
  }

  void patch(const std::vector<Reference>& references, const std::vector<Reference>& readers,
             bool dropsHome) {
    std::vector<Reference> others = references;
    std::vector<SymbolId> labels;
    for (const Reference& reader : readers) {
      MachineInstruction& instruction = *reader.instruction;
      std::erase_if(others,
                    [&](const Reference& other) { return other.instruction == &instruction; });
      const std::string& name = program_.symbols[instruction.operand.symbol].name;
      instruction.label = labels.emplace_back(program_.symbols.add(
          {SymbolKind::Label,
           fmt::format("@{}_patch{}", name.empty() ? "t" : asIdentifier(name), ++labelCount_)}));
      if (!reader.goesThrough())
        instruction.mode = Mode::Immediate;
      else if (!instruction.holdsPointer)
        instruction.mode = instruction.mode == Mode::IndirectY ? Mode::AbsoluteY : Mode::Absolute;
      instruction.operand = {};
    }
    for (const Reference& other : others) {
      const int offset = other.instruction->operand.offset + 1;
      for (const SymbolId label : std::span(labels).subspan(dropsHome ? 1 : 0))
        if (other.writes())
          repeats_[other.instruction].emplace_back(*other.instruction).operand = {label, offset};
      if (dropsHome)
        other.instruction->operand = {labels[0], offset};
    }
  }

  Program& program_;
  MachineFunction& function_;
  double farChance_;
  std::map<SymbolId, std::vector<Reference>> references_;
  std::map<const MachineInstruction*, Code> repeats_;
  unsigned labelCount_ = 0;
};

} // namespace

bool mayPatch(const Program& program, const Function& function) {
  return program.target.isCodeWritable && program.level != Level::O0 && function.segment.empty() &&
         program.plan[&function].region == Region::Main;
}

void pricePatches(const Program& program, ByteFunction& function, const Liveness& liveness) {
  struct Pointer {
    double writes = 0; ///< Their cost, in cycles over the whole run, if each were made twice.
    bool isPatchable = true;
    std::vector<std::pair<NodeId, BlockId>> accesses;
  };
  std::map<SymbolId, Pointer> pointers;
  const auto noteAccesses = [&](this const auto& self, NodeId id, BlockId block) -> void {
    const Node& node = function[id];
    if (node.isAccess() && node.addressing == Addressing::Indirect)
      pointers[function[node.address()[1]].home->symbol].accesses.emplace_back(id, block);
    for (const NodeId operand : node.operands)
      if (function[operand].isFolded)
        self(operand, block);
  };
  for (const NodeId id : liveness.nodes()) {
    const Node& node = function[id];
    noteAccesses(id, node.block);
    if (!node.home || node.op == ByteOp::Phi)
      continue;
    Pointer& pointer = pointers[node.home->symbol];
    const bool isRare = node.op == ByteOp::IncrementIfZero || node.op == ByteOp::DecrementIfZero;
    pointer.writes += (isRare ? 0.1 : 4) * caution * function.blocks[node.block].frequency +
                      3 * program.bytePrice();
    // Callers write a parameter, and a rotation in place cannot be done twice.
    pointer.isPatchable &= node.op != ByteOp::Parameter && node.op != ByteOp::RotateLeft &&
                           node.op != ByteOp::RotateRight;
  }
  for (const auto& [home, pointer] : pointers)
    if (pointer.isPatchable && pointer.accesses.size() <= mostReaders &&
        program.symbols[home].kind == SymbolKind::Home)
      for (const auto& [access, block] : pointer.accesses)
        function[access].patchCycles = pointer.writes / (pointer.accesses.size() == 1 ? 4 : 1) /
                                       function.blocks[block].frequency;
}

void patchOperands(Program& program, MachineFunction& function, Frame& frame) {
  Patcher patcher(program, function);
  std::erase_if(frame.slots, [&](const Slot& slot) {
    return program.symbols[slot.symbol].kind == SymbolKind::Home && !slot.isInterface &&
           !patcher.consider(slot.symbol);
  });
  patcher.finish();
}

} // namespace brisk::codegen
