/// Turns a function of the IR into byte operations. The class is spread over the files of this
/// folder: values, addresses, branches, calls and inline assembly.
#pragma once

#include "analysis/function_analyses.h"
#include "backend/bytes/stack_frame.h"
#include "ir/address.h"

#include <unordered_map>

namespace brisk::codegen {

class Splitter {
public:
  Splitter(Program& program, const Function& source, ByteFunction& function);
  void run();
  /// Of a function in the stacked region.
  [[nodiscard]] const FrameContents& frameContents() const { return stackFrame_.contents; }

private:
  // values.cpp
  void splitBlock(const Block& block);
  void fillPhis();
  Bytes bytes(const Value* value);
  Bytes signExtended(const Value* value, unsigned size);
  Bytes compute(const Instruction& instruction);
  std::optional<Bytes> shiftInCarry(const Instruction& instruction);
  std::optional<Bytes> addWithCarryIn(const Instruction& instruction);
  Bytes addOrSubtract(const Instruction& instruction);
  NodeId comparisonValue(const Instruction& comparison);
  void define(const Value& value, Bytes parts, NodeId firstNew);
  [[nodiscard]] Range rangeHere(const Value* value) const { return ranges_.at(value, current_); }

  // addresses.cpp
  /// What a getelementptr adds to its pointer, computed where it stands.
  struct Offset {
    int constant = 0;
    Terms terms;
    Bytes whole{0, 0}; ///< The sum of the terms.
    NodeId low = 0;    ///< The same where only a byte of it matters.
  };
  /// One way to see an address: a base plus the offsets of some getelementptrs.
  struct Reach {
    const Value* base;
    int constant = 0;
    std::vector<const Offset*> offsets; ///< Those that have terms.
    std::int64_t least = 0, most = 0;   ///< Of the sum of the terms.
    std::int64_t step = 0;              ///< That sum is a multiple of this.
  };
  struct Operand {
    Addressing addressing;
    SymbolOffset location;
    NodeId index = 0;
    int bias = 0; ///< Added to the index of an access through a pointer.
    Bytes pointer;
  };
  void placeLocals();
  void noteVariableAccess(const Instruction& instruction, unsigned byte, NodeId node);
  bool storeResultInVariable(const Instruction& store, const Bytes& value);
  std::optional<SymbolOffset> staticAddress(const Value* pointer);
  Bytes addressBytes(SymbolOffset address);
  Bytes gepValue(const Instruction& gep);
  [[nodiscard]] ScaledIndex peelConstant(ScaledIndex term, int& constant) const;
  [[nodiscard]] bool isHoisted(const Instruction& instruction) const;
  std::vector<Reach> reachesOf(const Value* pointer, unsigned size);
  NodeId lowSum(const Reach& reach);
  std::optional<Operand> byteIndexed(const Reach& reach, unsigned size, bool isShared);
  std::optional<Operand> pageIndexed(const Reach& outer, const Reach& inner, unsigned size,
                                     bool isShared);
  Operand operandOf(const Instruction& access);
  NodeId access(const Operand& operand, unsigned byte, std::optional<NodeId> stored = {});
  Bytes splitAccess(const Instruction& instruction);

  // branches.cpp
  /// A comparison turned so that it asks whether `a` is less than `b`, or equal to it.
  struct Ordering {
    enum Kind : std::uint8_t { Equal, Below, Negative } kind;
    bool isInverted;
    Bytes a, b; ///< For `Negative`, the top bit of `a` alone is the answer.
  };
  Ordering orderingOf(const Instruction& comparison);
  void branchOn(const Value* condition, Way ifTrue, Way ifFalse);
  void branchOnEquality(const Bytes& a, const Bytes& b, bool isPointer, Way equal, Way unequal);
  void branchOnBelow(const Bytes& a, const Bytes& b, Way below, Way otherwise);
  Way addStep(double chance);
  Way wayTo(const Block* target);
  void splitTerminator(const Instruction& terminator);

  // calls.cpp
  void receiveArguments();
  Bytes receiveStandardArguments();
  [[nodiscard]] bool framesArguments() const;
  [[nodiscard]] bool staysInPlace(const Argument& argument) const;
  [[nodiscard]] std::set<unsigned> bytesStayingInPlace(unsigned firstArgument) const;
  Bytes findLastNamedParameter(unsigned localsSize);
  NodeId addParameter(std::optional<Register> reg);
  Bytes place(const Bytes& values, const std::vector<Place>& places);
  Bytes call(SymbolOffset target, const Interface& interface, const Bytes& arguments,
             CallSite site);
  Bytes splitCall(const Instruction& instruction);
  Bytes callRuntime(const Instruction& instruction, const Bytes& arguments);
  [[nodiscard]] bool isStandardCall(const Instruction& instruction) const;
  void planEarlyPushes(const Instruction& call, const std::set<const Value*>& sinceLastCall);
  void pushEarlierArguments(const Instruction& next);
  void pushArguments(const Instruction& call, unsigned end);
  std::optional<unsigned> offsetToFind(const Value* argument);
  void pushThroughLastLocal(const Instruction& call, unsigned end);
  Bytes stackedArguments(const Instruction& call, unsigned end);
  Bytes callStandard(const Instruction& instruction, CallSite site);
  SymbolOffset callTarget(const Value* callee, const Bytes& address);
  [[nodiscard]] bool becomesJump(const Instruction& call) const;
  void splitReturn(const Instruction& instruction);
  void leaveStackFrame(Bytes result, std::vector<Place> places);
  [[nodiscard]] bool isStacked() const { return plan_.region == Region::Stacked; }

  // inline_assembly.cpp
  Bytes callAssembly(const Instruction& instruction, CallSite site);
  std::string assemblyText(const Instruction& instruction);

  Program& program_;
  const Function& source_;
  const FunctionPlan& plan_;
  Frame& frame_;
  ByteFunction& function_;
  ByteBuilder builder_;
  CStack stack_;
  StackFrame stackFrame_;
  std::shared_ptr<FunctionAnalyses> analyses_;
  const Dominators& dominators_;
  const Loops& loops_;
  const BlockFrequencies& frequencies_;
  const Ranges& ranges_;

  const Block* current_ = nullptr;
  SideTable<Block, BlockId> blocks_;
  std::vector<const Block*> sourceBlocks_; ///< For each byte block.
  SideTable<Value, Bytes> values_;
  std::map<std::pair<unsigned, unsigned>, Bytes> phiInputs_; ///< By phi and predecessor.
  std::unordered_map<const Value*, Offset> offsets_;

  SideTable<Value, SymbolId> staticLocals_;
  SideTable<Value, std::optional<int>> stackLocals_; ///< Above the C stack pointer.
  unsigned stackFrameSize_ = 0;
  /// The locals that lie where their argument does, and the stores that this makes needless.
  std::set<const Value*> inPlace_;
  /// For an instruction that only serves an argument: the call, and which argument it is.
  std::unordered_map<const Value*, std::pair<const Instruction*, unsigned>> argumentServed_;
  unsigned pushedArguments_ = 0, pushedBytes_ = 0; ///< So far, for the coming call.
  NodeId pushedByCaller_ = noNode;                 ///< In a variadic function, how many bytes.
  Bytes lastNamedParameter_;
};

} // namespace brisk::codegen
