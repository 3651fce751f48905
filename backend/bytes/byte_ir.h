/// A function as the 6502 sees it: SSA in which every value is one byte and carries are explicit.
/// A carry is an ordinary value, 0 or 1, that can also live in the carry flag.
#pragma once

#include "backend/program.h"

#include <functional>
#include <span>

namespace brisk::codegen {

/// The ids up to 255 are the constants of that value.
using NodeId = unsigned;
using BlockId = unsigned;

inline constexpr NodeId undefinedByte = 256;
constexpr bool isNumber(NodeId id) { return id < 256; }

enum class ByteOp : std::uint8_t {
  // Immediate operands, which are in no block.
  Number,
  Undefined,
  SymbolLow, ///< Of `location`.
  SymbolHigh,

  // Defined on entry to a block.
  Parameter,
  Phi, ///< One operand for each predecessor.

  // Further results of their operand, which they follow directly.
  Carry,
  Result, ///< What a call leaves in `reg`.

  // (a, b)
  And,
  Or,
  Xor,
  // (a, b, carry), as `adc` and `sbc`.
  Add,
  Subtract,
  SignedLess, ///< A subtraction whose top bit says whether the true difference is negative.
  // (a, carry)
  RotateLeft,
  RotateRight,
  // (a, test): the high byte of a word's increment or decrement.
  IncrementIfZero,
  DecrementIfZero,
  SignFill, ///< (a): 255 if a is negative, else 0.
  Copy,     ///< (a)

  Load,       ///< (address...)
  Store,      ///< (value, address...)
  Restore,    ///< (value, address...): gets back a value that a recursive call destroyed.
  StackIndex, ///< The hardware stack pointer.
  Call,       ///< (A, X, Y) to `location`.

  // Terminators, with their targets.
  Jump,
  Compare,  ///< (a, b): less, equal, greater.
  IfSign,   ///< (a): clear, set.
  IfCarry,  ///< (carry): clear, set.
  Dispatch, ///< (index): one for each index.
  Return,   ///< (A, X, Y)
  Unreachable,
};

enum class Addressing : std::uint8_t {
  Direct,   ///< () at `location`.
  Indexed,  ///< (index) from `location`.
  Indirect, ///< (index, low, high)
  Through,  ///< (index) from the pointer that zero page holds at `location`.
};

/// What is known of a byte wherever it is available.
struct ByteFacts {
  std::uint8_t min = 0, max = 255;
  std::uint8_t possibleBits = 255;

  static ByteFacts between(unsigned min, unsigned max);
  [[nodiscard]] ByteFacts narrowedBy(ByteFacts other) const;
  bool operator==(const ByteFacts&) const = default;
};

struct Node {
  ByteOp op = ByteOp::Undefined;
  std::vector<NodeId> operands;
  BlockId block = noNode;
  ByteFacts facts;
  NodeId knownCarry = noNode; ///< The carry out, where it is always the same.

  Addressing addressing = Addressing::Direct;
  SymbolOffset location;
  bool isProgramAccess = false; ///< Part of the load or store that `origin` is.
  bool isShared = false;
  bool allowsModify = true; ///< Whether a store may become a read-modify-write instruction.

  /// It has no instruction and no home, but is an operand of its users' instructions.
  bool isFolded = false;
  /// It changes its first operand, a folded load, where that lies in memory.
  bool writesBack = false;
  NodeId reload = noNode; ///< A load of what it wrote back, for which it has set the flags.

  /// For an access whose pointer may be patched into it: the cycles that this adds to each run.
  /// A dispatch that has it patches its jump.
  std::optional<float> patchCycles;

  std::optional<Register> reg; ///< Of a result, or of a parameter whose place is fixed.
  cpu::Parts clobbers = 0;     ///< Of a call.
  unsigned site = noNode;      ///< Of a call: its index in the frame's calls.

  /// Where the value is when it is in no register. Equal homes make a web.
  std::optional<SymbolOffset> home;

  const Instruction* origin = nullptr;
  const Value* named = nullptr; ///< The value that it is a byte of.
  unsigned byteIndex = 0;

  bool operator==(const Node&) const = default;
  [[nodiscard]] bool isImmediate() const { return op <= ByteOp::SymbolHigh; }
  [[nodiscard]] bool isAttached() const { return op == ByteOp::Carry || op == ByteOp::Result; }
  [[nodiscard]] bool isTerminator() const { return op >= ByteOp::Jump; }
  [[nodiscard]] bool isAccess() const { return op >= ByteOp::Load && op <= ByteOp::Restore; }
  /// Whether that costs so little that it may pay just to be free of Y.
  [[nodiscard]] bool mayPatchPointer() const { return patchCycles && *patchCycles < 3; }
  /// Whether X serves the access as well as Y does.
  [[nodiscard]] bool takesEitherIndex() const {
    return addressing == Addressing::Indexed || mayPatchPointer() ||
           (addressing != Addressing::Direct && address()[0] == 0);
  }
  [[nodiscard]] bool takesCarry() const { return op >= ByteOp::Add && op <= ByteOp::RotateRight; }
  [[nodiscard]] bool isPure() const { return op >= ByteOp::And && op <= ByteOp::Copy; }
  [[nodiscard]] bool hasValue() const {
    return !isTerminator() && op != ByteOp::Store && op != ByteOp::Restore && op != ByteOp::Call;
  }
  [[nodiscard]] bool hasSideEffects() const { return !hasValue() || isShared || writesBack; }
  [[nodiscard]] std::span<const NodeId> address() const {
    return std::span(operands).subspan(op == ByteOp::Load ? 0 : 1);
  }
};

struct ByteBlock {
  std::vector<NodeId> phis;  ///< In the entry block, the parameters.
  std::vector<NodeId> nodes; ///< The terminator is last.
  std::vector<BlockId> targets;
  std::vector<double> chances;       ///< Of each target.
  std::vector<BlockId> predecessors; ///< Each once.
  double frequency = 0;              ///< Runs in one run of the program.
  std::string name;

  bool operator==(const ByteBlock&) const = default;
  [[nodiscard]] std::vector<BlockId> successors() const;
  [[nodiscard]] double chanceOf(BlockId successor) const;
  [[nodiscard]] unsigned indexOf(BlockId predecessor) const;
};

class ByteFunction {
public:
  ByteFunction();
  bool operator==(const ByteFunction&) const = default;

  Node& operator[](NodeId id) { return nodes_[id]; }
  const Node& operator[](NodeId id) const { return nodes_[id]; }
  [[nodiscard]] unsigned nodeCount() const { return nodes_.size(); }
  /// The node is in no block's list yet. References to others stay valid.
  NodeId add(Node node);
  NodeId symbolByte(SymbolOffset location, AddressPart part);

  BlockId addBlock(double frequency, std::string name = {});
  void addEdge(BlockId from, BlockId to, double chance);
  /// Puts an empty block on the edges between the two.
  BlockId splitEdge(BlockId from, BlockId to);
  /// Empties the blocks that cannot be reached, and forgets the edges that are gone.
  void pruneEdges();
  [[nodiscard]] Graph controlFlow() const;
  [[nodiscard]] const Node& terminator(BlockId block) const {
    return nodes_[blocks[block].nodes.back()];
  }

  /// Calls `visit` with each value that the node's instructions read, looking into folded nodes.
  void forEachInput(NodeId id, auto&& visit) const {
    if (nodes_[id].isAttached())
      return;
    for (const NodeId operand : nodes_[id].operands) {
      if (nodes_[operand].isFolded)
        forEachInput(operand, visit);
      else if (!nodes_[operand].isImmediate())
        visit(operand);
    }
  }
  /// Who uses each node. An attached node is no user of its producer.
  [[nodiscard]] std::vector<std::vector<NodeId>> users() const;
  /// For each node, the `Carry` that is attached to it, or `noNode`.
  [[nodiscard]] std::vector<NodeId> carries() const;
  /// Rewrites every operand. `replacements` holds `noNode` for what stays, and may chain.
  void replace(const std::vector<NodeId>& replacements);
  /// Visits the nodes in order. `symbolByte` forgets those that it has made.
  void renameSymbols(const std::function<SymbolId(SymbolId)>& rename);
  /// The value that a chain of copies starts from.
  [[nodiscard]] NodeId original(NodeId id) const;

  std::deque<ByteBlock> blocks;   ///< The entry is first. An unreachable one has no nodes.
  std::vector<NodeId> parameters; ///< For each byte of the arguments, or `noNode`.
  unsigned frame = noNode;        ///< The index of its frame.
  /// Operations stay as the splitter made them, with no access among a call's arguments.
  bool keepsOrder = false;
  bool isResumed = false; ///< A call may return twice, past what dominates it.

private:
  std::deque<Node> nodes_;
  std::map<std::pair<SymbolOffset, AddressPart>, NodeId> symbolBytes_;
};

} // namespace brisk::codegen
