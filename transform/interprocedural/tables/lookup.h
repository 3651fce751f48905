/// A function of an integer as the exclusive-or of byte tables, and the code that reads them.
#pragma once

#include "ir/builder.h"

#include <functional>

namespace brisk::tables {

using Table = std::vector<std::uint8_t>;
/// Nothing where the result is not known.
using Sampler = std::function<std::optional<std::uint64_t>(std::uint64_t input)>;

class Lookup {
public:
  /// The index goes to a register, and all but one byte of the result through memory.
  static constexpr long cyclesPerPlane = 7;

  /// For the `count` inputs from `first`, at most 256.
  static std::optional<Lookup> byValue(const Sampler& sample, unsigned resultBits,
                                       std::uint64_t first, unsigned count);
  /// For every input of a function that is affine over GF(2).
  static std::optional<Lookup> byBytes(const Sampler& sample, unsigned resultBits,
                                       unsigned inputBits);

  [[nodiscard]] std::vector<Table> tables() const;
  [[nodiscard]] long cycles() const;
  Value* emit(Builder& builder, Value* input,
              const std::function<Variable*(const Table&)>& place) const;

private:
  /// One byte of the input, less `first_`, contributes to one byte of the result.
  struct Plane {
    unsigned from, to;
    Table table; ///< Empty where the byte is used as it is.
  };

  explicit Lookup(unsigned resultBits) : resultBits_(resultBits) {}
  void addPlanes(unsigned from, const std::vector<std::uint64_t>& entries);

  unsigned resultBits_;
  std::uint64_t first_ = 0;
  std::uint64_t constant_ = 0;
  std::vector<Plane> planes_;
};

} // namespace brisk::tables
