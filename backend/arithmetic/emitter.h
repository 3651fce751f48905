/// Builds the IR that stands in for one operation, while it follows the range of each value and
/// adds up what the code will cost. A strategy is thus written once: run in a scratch function it
/// gives its price, and run in place it gives its code.
#pragma once

#include "analysis/range.h"
#include "backend/arithmetic/library.h"
#include "ir/builder.h"

#include <functional>

namespace brisk {

/// A value with what is known of it. All but conditions are a whole number of bytes wide.
struct Term {
  Value* value = nullptr;
  Range range;

  [[nodiscard]] unsigned bytes() const { return (range.bits() + 7) / 8; }
};

/// The fewest bytes from which zero or sign extension gives every value back.
inline unsigned unsignedBytes(const Range& range) {
  return std::max(1U, (range.unsignedBits() + 7) / 8);
}
inline unsigned signedBytes(const Range& range) {
  return std::max(1U, (range.signedBits() + 7) / 8);
}

struct Price {
  double cycles = 0; ///< On average.
  double bytes = 0;  ///< Without the library's items.
  std::vector<const Library::Item*> needs;
};

class Emitter {
public:
  /// Appends to `block`, which has no terminator yet.
  Emitter(Block& block, SourceLocation where, Library& library)
      : builder_(block, where), library_(library) {}

  [[nodiscard]] Builder& builder() { return builder_; }
  [[nodiscard]] Library& library() const { return library_; }
  /// Of the code that has not been erased since.
  [[nodiscard]] Price price() const;

  Term constant(unsigned bytes, std::uint64_t value);
  /// Addition, subtraction, logic or a comparison. The narrower operand is zero-extended.
  Term binary(Op op, Term a, Term b);
  Term binary(Op op, const Term& a, std::uint64_t b) {
    return binary(op, a, constant(a.bytes(), b));
  }
  Term shift(Op op, const Term& value, unsigned count);
  /// Shifts one place at a time, by a count that is `trips` on average.
  Term shiftInLoop(Op op, Term value, Term count, double trips);
  Term negatedIf(const Term& condition, Term value);
  Term isNegative(const Term& value) { return binary(Op::SLt, value, 0); }
  Term resize(const Term& value, unsigned bytes, bool isSigned = false);
  /// Drops the high bytes that are always zero.
  Term narrow(const Term& value) { return resize(value, unsignedBytes(value.range)); }
  /// `count` bytes of the value, from byte `first` up.
  Term slice(const Term& value, unsigned first, unsigned count);

  /// Reads entry `index`, a byte, of a constant array that is kept as one table for each byte.
  Term lookUp(const std::string& name, const Term& index, std::span<const std::uint64_t> entries,
              unsigned bytes);
  /// Reads the byte at `offset + index`.
  Term load(const Library::Item& table, unsigned offset, const Term& index);
  /// Calls a routine or a helper, and cuts its result into pieces of the given sizes.
  std::vector<Term> call(const Library::Item& callee, const std::vector<Term>& arguments,
                         const std::vector<unsigned>& resultBytes);

  /// Runs `body` if the condition holds. It may assign to the variables listed.
  void when(const Term& condition, const std::vector<Term*>& variables,
            const std::function<void()>& body, double chance = 0.5);
  /// Runs `body` until the condition that it gives is false, about `trips` times.
  void repeat(double trips, const std::vector<Term*>& variables, const std::function<Term()>& body);

private:
  struct Charge {
    const Instruction* instruction;
    double cycles, bytes;
    const Library::Item* need;
  };

  Term charged(const Term& result, double cycles, double bytes);
  void charge(const Value* value, double cycles, double bytes, const Library::Item* need = nullptr);
  void continueIn(Block& block) { builder_ = Builder(block, builder_.location); }

  Builder builder_;
  Library& library_;
  std::vector<Charge> charges_;
  double runs_ = 1; ///< Of the code now being built, for each run of the whole.
};

/// Runs `build` with an emitter whose code, branches and all, comes just before `position`.
void emitBefore(Instruction& position, Library& library,
                const std::function<void(Emitter&)>& build);

} // namespace brisk
