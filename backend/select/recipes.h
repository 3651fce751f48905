/// The ways to carry out each byte operation, as a table. Every operation has one that works from
/// any state, by way of memory, so the search never meets a dead end.
#pragma once

#include "backend/select/emitter.h"

namespace brisk::codegen {

enum class Action : std::uint8_t {
  Fetch,         ///< `operand` into `reg`.
  FetchCarry,    ///< `operand` into the carry.
  NeedCarrySet,  ///< Gives up unless the carry is known to be set.
  NeedCarryKept, ///< Gives up unless the carry holds a value that is nowhere else.
  Test,          ///< N and Z from `operand`, by way of `reg`.
  Count,         ///< The node's small step, by counting in `reg`.
  Zero,          ///< Zero into `reg`.
  Arrange,       ///< The node's operands into A, X and Y.
  Prepare,       ///< Operand 0 to where it will be changed in memory, by way of `reg`.
  Deliver,       ///< Operand 0 to the node's own place in memory, by way of `reg`.

  // These run `mnemonic`.
  Implied,
  OnAccumulator,
  WithOperand,
  WithNumber,
  AtAddress, ///< Of the node, a load or store.
  InPlace,   ///< On what `Prepare` made ready.
  Call,
  Dispatch,

  // These say what the instructions have left where.
  Result, ///< In `reg`.
  ResultInPlace,
  CarryOut,
};

struct Step {
  Action action;
  Register reg = A;
  unsigned operand = 0;
  Mnemonic mnemonic = Mnemonic::Nop;
  unsigned (*number)(const Node&) = nullptr;
  std::optional<Mnemonic> skippedBy; ///< A branch that goes round the instruction.
  float chance = 1;                  ///< That the branch is not taken.
};

struct Recipe {
  ByteOp op;
  bool (*suits)(const Node&);
  std::vector<Step> steps;
  bool needsCmos = false;

  [[nodiscard]] bool has(Action action) const;
};

std::span<const Recipe> allRecipes();
/// Those that can do all that the node is needed for.
std::vector<const Recipe*> recipesFor(const Scene& scene, NodeId node);

bool follow(const Recipe& recipe, const Scene& scene, NodeId node, Emitter& emitter);

} // namespace brisk::codegen
