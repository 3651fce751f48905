/// The ways in which one variable can meet one need, and what each costs on the 6502.
#pragma once

#include "transform/loop/induction/problem.h"

namespace brisk::loop {

/// How far a variable has been stepped within an iteration: in its own units, or in whole steps
/// when the step is not constant.
using Shift = long;

Shift fullStep(const Candidate& candidate);
scev::Expr shifted(const Candidate& candidate, Shift shift);

struct Supply {
  enum class Form : std::uint8_t {
    Linear,   ///< The value is `ratio * variable + rest`.
    NotEqual, ///< The loop goes on until the variable equals `rest`.
    Positive, ///< The loop goes on until the variable turns negative.
    Closed,   ///< The result is `rest`, and takes no variable.
  };

  Form form;
  scev::Expr rest;
  Value* restBase = nullptr; ///< Null unless `rest` is a pointer.
  mpz_class ratio = 1;
  Cost each;       ///< Each time that the need arises.
  Cost setUp;      ///< To have `rest` ready. Needs with the same one share this.
  Cost derivation; ///< To make `derived` from the variable. Later needs for that share this too.
  scev::Expr derived;
  bool isIndirect = false; ///< An access through a pointer, which takes Y.
  /// Indexing can make a stray read in the base's own page, and sim65 does not wrap a sum that
  /// starts below zero. So a base must lie in the memory walked, or be known to be harmless.
  bool isBaseSafe = true;
};

std::optional<Supply> supplyValue(Problem& problem, Expander& expander, const Need& need,
                                  const Candidate& candidate, Shift shift);
std::optional<Supply> supplyTest(Problem& problem, Expander& expander, const Need& need,
                                 const Candidate& candidate, Shift shift);
std::optional<Supply> supplyClosedForm(Problem& problem, Expander& expander, const Need& need);

/// Of moving a variable by some amount, where it lives in a register if it is a byte.
Cost stepCost(const Candidate& candidate, Shift amount);

} // namespace brisk::loop
