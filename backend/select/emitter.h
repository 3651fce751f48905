/// Moves values into place and runs instructions on them, keeping the state and the price in step.
/// Whatever returns false has met a dead end, and the emitter is then of no further use.
#pragma once

#include "backend/select/cpu_state.h"

namespace brisk::codegen {

/// The function being searched, and which of its values are still wanted at the current node.
struct Scene {
  Scene(const Program& program, const ByteFunction& function, const Frame& frame);

  /// The value, or the index that it is a folded offset of.
  struct Relation {
    NodeId base;
    int offset = 0;
  };
  struct Usage {
    const Node* node; ///< Quicker to reach here than in the function.
    NodeId original;
    Relation relation;
    bool isHomeNear; ///< Whether its home is likely to be in zero page.
    /// Indices in the block, from 1: the last node to read it, to test it, and to be helped by
    /// finding it in a register.
    unsigned lastUse = 0, lastTest = 0, lastWish = 0;
  };

  [[nodiscard]] bool isLive(NodeId value) const { return usage[value].lastUse > index; }
  [[nodiscard]] bool areEqual(NodeId held, NodeId value) const {
    return held != noNode && usage[held].original == usage[value].original;
  }
  [[nodiscard]] bool isLikelyInZeroPage(SymbolOffset location) const;

  const Program& program;
  const ByteFunction& function;
  const Frame& frame;
  std::vector<Usage> usage;
  std::vector<NodeId> carries;
  std::vector<std::vector<NodeId>> results; ///< Of each call.
  bool hasRoomInZeroPage;
  unsigned index = 0;
};

class Emitter {
public:
  /// Between blocks, where `isOnEdge`, the state holds only live values.
  Emitter(const Scene& scene, const CpuState& start, Code* code = nullptr, bool isOnEdge = false)
      : state(start), scene_(&scene), code_(code), isOnEdge_(isOnEdge) {}

  /// Keeps the node's inputs safe until they have been read.
  void expect(NodeId node);
  /// Bit i says whether the i-th indexed access uses Y rather than X.
  void chooseIndices(unsigned choices) { indexChoices_ = choices; }

  /// The register then stays as it is until an instruction changes it on purpose.
  bool fetch(Register reg, NodeId value);
  bool fetchCarry(NodeId value);
  /// Fetches into all three registers, in the cheapest order. `undefinedByte` asks for nothing.
  bool arrange(std::span<const NodeId> wanted);
  /// Leaves `base + offset` in an index register, by counting from what is there.
  bool count(Register reg, Scene::Relation target);
  /// Makes N and Z describe the value, by way of `reg` if they do not yet.
  bool test(Register reg, NodeId value);
  /// Copies A to an index register, where it may outlive the next instruction.
  bool park(Register reg);
  bool moveCarryToA();
  /// Stores the value at its home, unless it is there.
  bool save(NodeId value);
  /// Copies the value to some other place in memory.
  bool storeAt(NodeId value, SymbolOffset location, Register through);

  bool run(Mnemonic mnemonic, Mode mode = Mode::Implied, SymbolOffset operand = {},
           AddressPart part = AddressPart::Whole);
  bool runWithNumber(Mnemonic mnemonic, unsigned number);
  /// With the value as its operand, immediate or in memory.
  bool runWith(Mnemonic mnemonic, NodeId value);
  /// On the memory that a load or store addresses.
  bool runAt(Mnemonic mnemonic, const Node& access);
  /// Runs the instruction unless `branch` is taken. `chance` is that of its running.
  bool runUnless(Mnemonic branch, float chance, Mnemonic mnemonic, Mode mode, SymbolOffset operand);

  /// Says that the register now holds this new value, which is nowhere else.
  bool define(Register reg, NodeId value);
  /// Says that the last instruction set N and Z from the value that it left in memory.
  void defineInMemory(NodeId value);
  void forgetFlags() {
    state.flags = noNode;
    flagsFrom_ = 0;
  }
  /// Gives up whatever these parts hold, saving what is still needed.
  bool vacate(cpu::Parts parts);
  void consume(NodeId value);

  CpuState state;
  Price price;
  SourceLocation source;

private:
  static constexpr cpu::Parts flagsFromMemory = 128;

  [[nodiscard]] bool isNeeded(NodeId value) const;
  [[nodiscard]] const Node& node(NodeId id) const { return *scene_->usage[id].node; }
  [[nodiscard]] bool mayShareLoads(std::span<const NodeId> wanted,
                                   std::span<const Register> missing) const;
  bool rescue(cpu::Parts parts);
  bool load(Register reg, NodeId value);
  bool runAtHome(Mnemonic mnemonic, NodeId value);
  bool stepTo(Register reg, Scene::Relation target);
  void label(Register reg, NodeId value);
  void record(const MachineInstruction& instruction, const InstructionForm& form, float chance);

  const Scene* scene_;
  Code* code_;
  bool isOnEdge_;
  cpu::Parts pinned_ = 0;
  cpu::Parts flagsFrom_ = 0; ///< The place that the last instruction set N and Z from.
  std::uint8_t indexChoices_ = 0;
  std::uint8_t expectedCount_ = 0;
  std::array<NodeId, 8> expected_{};
};

inline constexpr std::array loadInto{Mnemonic::Lda, Mnemonic::Ldx, Mnemonic::Ldy};
inline constexpr std::array storeFrom{Mnemonic::Sta, Mnemonic::Stx, Mnemonic::Sty};
inline constexpr std::array compareWith{Mnemonic::Cmp, Mnemonic::Cpx, Mnemonic::Cpy};

} // namespace brisk::codegen
