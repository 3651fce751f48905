/// Turns one function's tree into IR. Every local is an alloca, which a later pass promotes.
/// A scalar expression lowers to its value, and a struct or union to the address of its bytes.
#pragma once

#include "frontend/lower/assembly_runs.h"
#include "frontend/lower/delay_loops.h"
#include "frontend/lower/globals.h"
#include "ir/builder.h"

namespace brisk::c {

using RegisterValues = std::array<Value*, RegisterByteCount>;
using SequenceItem = std::variant<const Label*, const Expr*, const Stmt*>;

class FunctionLowering {
public:
  FunctionLowering(const Symbol& symbol, const FunctionDefinition& definition, Globals& globals,
                   Diagnostics& diagnostics);
  void run();

private:
  /// Where an object is, and how it must be accessed.
  struct Place {
    Value* address; ///< Null for the registers.
    CType type;
    std::optional<BitField> bitField;
  };

  /// Gives what is built during its life the location of one piece of source.
  class Located {
  public:
    Located(Builder& builder, SourceLocation where)
        : builder_(builder), outer_(std::exchange(builder.location, where)) {}
    ~Located() { builder_.location = outer_; }

  private:
    Builder& builder_;
    SourceLocation outer_;
  };

  // function_lowering.cpp
  void receiveParameters();
  void receive(const Symbol& parameter, Argument& argument, CType arriving);
  void fallOffEnd();
  [[nodiscard]] bool leavesResultInRegisters() const;
  void leaveFunction(Value* result);
  void makeLocalsStatic();
  /// Jumps to `block`, unless the current block has ended, and carries on there.
  void enter(Block* block);
  /// Carries on after a terminator, in a block that nothing leads to.
  void enterDeadCode() { enter(function_.addBlock()); }
  Block* blockOf(const Label& label);

  // statements.cpp
  void execute(const Stmt& statement);
  void executeAlone(const Stmt& statement);
  void execute(const Compound& node);
  void execute(const Evaluate& node);
  void execute(const Initialize& node);
  void execute(const If& node);
  void execute(const Loop& node);
  void execute(const Switch& node);
  void execute(const Labeled& node);
  void execute(const Goto& node);
  void execute(const ComputedGoto& node);
  void execute(const Break& node);
  void execute(const Continue& node);
  void execute(const Return& node);
  void executeWithin(const Stmt& body, Block* onBreak, Block* onContinue);
  void leaveFor(Block* target);

  // expressions.cpp. A `void` expression gives null.
  Value* value(const Expr& expression);
  Value* value(const Constant& node, const Expr& expression);
  Value* value(const Read& node, const Expr& expression);
  Value* value(const AddressOf& node, const Expr& expression);
  Value* value(const Conversion& node, const Expr& expression);
  Value* value(const Binary& node, const Expr& expression);
  Value* value(const FloatNegation& node, const Expr& expression);
  Value* value(const Offset& node, const Expr& expression);
  Value* value(const Not& node, const Expr& expression);
  Value* value(const Logical& node, const Expr& expression);
  Value* value(const Conditional& node, const Expr& expression);
  Value* value(const Comma& node, const Expr& expression);
  Value* value(const Assignment& node, const Expr& expression);
  Value* value(const Update& node, const Expr& expression);
  Value* value(const Placeholder& node, const Expr& expression);
  Value* value(const Assembly& node, const Expr& expression);
  Value* converted(Value* scalar, CType from, CType to);
  Value* operation(const Binary& node);
  /// Of `a` and `b`, which are evaluated in that order unless it is reversed.
  std::pair<Value*, Value*> values(const Expr& a, const Expr& b, bool isReversed);
  /// An i1: whether a scalar differs from zero.
  Value* truth(const Expr& expression);
  Value* isNonZero(Value* scalar);
  void branchOn(const Expr& condition, Block* ifTrue, Block* ifFalse);

  // calls.cpp
  Value* value(const Call& node, const Expr& expression);
  /// A value of a C type as it travels, which is as `type`.
  Value* pack(const Expr& expression, Type type);
  /// Pads them to `count`.
  void appendBytes(const Expr& record, std::uint64_t count, std::vector<Value*>& arguments);

  // places.cpp
  Place place(const Expr& expression);
  Place memberPlace(const MemberAccess& access, CType type);
  Value* storageOf(const Symbol& object);
  Value* load(const Place& from);
  /// Returns the value that the place then holds.
  Value* store(const Place& to, Value* scalar, bool isIncrement = false);
  Value* extendField(Value* bits, BitField field, CType type);
  Value* mergeField(const Place& place, BitField field, Value* scalar);
  void copy(const Place& to, const Expr& record);
  Value* temporaryCopy(const Expr& record);
  void initialize(const Symbol& object);

  // sequences.cpp
  void executeSequence(const Stmt& statement);
  Value* valueOfSequence(const Expr& expression);
  Value* executeSequence(std::span<const SequenceItem> items);

  // assembly.cpp
  void layOutFrame();
  void saveRegisterVariables();
  Value* registerLocal(unsigned index);
  void setRegister(unsigned index, Value* byte);
  void setRegisters(Value* value, CType type);
  Value* getRegister(unsigned index);
  Value* getRegisters(Type type);
  void executeAssembly(Run whole);
  void executeRun(Run run);
  void leaveRun(const RunEffects& effects, Value* exitByte);
  Function& thunkFor(const Symbol& callee, const Wrapper& wrapper);

  Number* word(std::uint64_t number) const { return builder_.integer(16, number); }

  const Symbol& symbol_;
  const FunctionDefinition& definition_;
  Globals& globals_;
  TypeLowering& types_;
  Diagnostics& diagnostics_;
  Function& function_;
  Builder builder_;
  std::unordered_map<const Symbol*, Value*> locals_;
  std::unordered_map<const Label*, Block*> labels_;
  Block* breakTarget_ = nullptr;
  Block* continueTarget_ = nullptr;
  std::array<Value*, 2> placeholders_{};
  std::vector<CountingLoop> countingLoops_;

  RegisterValues registers_{}; ///< Their locals.
  Instruction* frame_ = nullptr;
  std::unordered_map<const Symbol*, std::uint64_t> frameOffsets_;
  std::vector<std::pair<const Symbol*, Value*>> savedVariables_;
  std::unordered_map<const Symbol*, Function*> thunks_;
};

} // namespace brisk::c
