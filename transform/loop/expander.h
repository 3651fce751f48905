/// From expressions back to instructions, reusing the values that the function already has.
#pragma once

#include "ir/address.h"
#include "ir/builder.h"
#include "transform/loop/nest.h"

namespace brisk::loop {

class Expander {
public:
  explicit Expander(Nest& nest) : nest_(nest), evolution_(nest.evolution()) {}

  /// Computes the expression for use at `place`. With a `base`, the result is a pointer that
  /// derives from it, which keeps alias analysis right; without, it is an integer. No pointer is
  /// ever converted to an integer, because that would share its object.
  Value* expand(scev::Expr expr, Instruction& place, Value* base = nullptr);
  /// A new phi, even if the function has one that would do.
  Instruction* expandRecurrence(scev::Expr recurrence, Value* base = nullptr);
  /// What `expand` would add, roughly.
  Cost estimate(scev::Expr expr, const Instruction& position, bool asPointer = false);

private:
  struct Holder {
    Value* value;
    mpz_class shortfall; ///< What must be added to it.
  };
  std::optional<Holder> findHolder(scev::Expr expr, const Instruction& position, bool asPointer);
  Instruction& coldestPlace(scev::Expr expr, const Value* base, Instruction& place);
  bool fitsInByte(scev::Expr expr, const Instruction& position);
  Value* buildInteger(scev::Expr expr, Instruction& position);
  Value* buildPointer(scev::Expr expr, Instruction& position, Value* base);
  Value* buildSum(scev::Expr expr, Instruction& position);
  Cost estimateSum(scev::Expr expr, const Instruction& position, bool asPointer);

  Nest& nest_;
  scev::Evolution& evolution_;
  std::multimap<scev::Expr, Instruction*> built_;
};

/// Makes a rotated loop end after so many iterations, by a counter of its own.
void countDown(Expander& expander, const Loop& loop, scev::Expr iterations);

/// Gives each regular walk a pointer of its own, unless a byte can index it from a fixed address.
/// Copies of the loop then share one pointer, where each would have worked out its own.
void giveWalksPointers(Nest& nest, const Loop& loop);

/// Whether the linker can work the address out: a fixed one, or one within a variable.
bool isStaticAddress(scev::Expr address);
/// Whether it can do so for the address without its variable subscripts.
bool hasStaticBase(const SplitAddress& address);
/// What a byte index reaches.
constexpr long pageSize = 256;
/// Whether the value is an object no larger than that. It steers choices, and proves nothing.
bool fitsInPage(const Value* object);

/// Of adding two values, or of multiplying by a constant, in so many bytes.
Cost additionCost(unsigned bytes);
Cost scalingCost(unsigned bytes, const mpz_class& factor);
/// Whether the back end has tables for the division, which take a fraction of what `costOf` says.
bool isDividedByTable(const Instruction& division);
/// A multiplication in the form that the simplifier would give it.
Value* scale(Builder& builder, Value* value, const mpz_class& factor);
/// Adds an integer to an integer or a pointer. Adding zero makes no instruction.
Value* advance(Builder& builder, Value* value, Value* amount);
Value* advance(Builder& builder, Value* value, const mpz_class& amount);

} // namespace brisk::loop
