/// Choosing a loop's induction variables. Every value that moves by a fixed step can be computed
/// from any variable whose step divides its own, so the loop's own variables are set aside: what
/// matters is what the loop needs of them, and which variables could supply that most cheaply.
#pragma once

#include "transform/loop/expander.h"

namespace brisk::loop {

/// A place where a moving value is used by something that does not itself move in step.
struct Need {
  enum class Role : std::uint8_t {
    Address, ///< Of a load or store.
    Test,    ///< In a counted exit's comparison, which any variable with a long enough period can
             ///< replace.
    Result,  ///< Handed on by an exit.
    Other,
  };

  Role role;
  Use use;
  Instruction* position; ///< Where the value is to be computed.
  /// An integer that always fits a byte is needed as that byte.
  scev::Expr expr;
  Value* base; ///< What a pointer derives from. Null for an integer.
  double runs;
  /// Whether every iteration passes this way, so that a variable may be stepped here.
  bool isInSequence;
  bool isAfterStep;             ///< Whether it comes after the end of the loop's body.
  scev::Count count;            ///< Of the exit, for a test or a result.
  bool mustReplaceTest = false; ///< Because its other side moves too.

  [[nodiscard]] Instruction& user() const { return *use.user->as<Instruction>(); }
};

struct Candidate {
  scev::Expr expr;
  Value* base; ///< As for a need.

  [[nodiscard]] bool isByte() const { return expr->bits == 8; }
  bool operator==(const Candidate& other) const {
    return expr == other.expr && (base == nullptr) == (other.base == nullptr);
  }
};

struct Problem {
  Nest& nest;
  const Loop& loop;
  std::vector<Instruction*> moving; ///< The values that the solution replaces.
  std::vector<Need> needs;          ///< In the order that an iteration meets them.
  std::vector<Candidate> candidates;
  std::size_t originals = 0; ///< So many of the first candidates are the loop's own variables.
};

/// Closes the loop over its exits on the way.
void findNeeds(Problem& problem);
void findCandidates(Problem& problem);

} // namespace brisk::loop
