/// Makes and owns C's types, and holds the rules that relate them.
#pragma once

#include "frontend/types/c_type.h"

#include <array>
#include <deque>

namespace brisk::c {

/// As in cc65, plain `char` is only another name for one of its signed and unsigned forms.
bool areCompatible(CType a, CType b);

class TypeTable {
public:
  TypeTable();

  [[nodiscard]] CType voidType() const { return void_; }
  [[nodiscard]] CType arithmetic(Rank rank, bool isSigned = true) const;
  [[nodiscard]] CType plainChar(bool isSigned) const { return plainChars_[isSigned ? 1 : 0]; }
  [[nodiscard]] CType intType() const { return arithmetic(Rank::Int); }
  [[nodiscard]] CType sizeType() const { return arithmetic(Rank::Int, false); }

  /// What is derived from an invalid type is invalid.
  CType pointerTo(CType pointee);
  CType arrayOf(CType element, std::optional<std::uint64_t> count);
  CType function(Signature signature);
  CType newRecord(std::string_view tag, bool isUnion);
  CType newEnum(std::string_view tag);

  /// The integer promotions. A bit-field passes its width.
  [[nodiscard]] CType promoted(CType type, std::optional<BitField> field = {}) const;
  /// What the usual arithmetic conversions make of two promoted types.
  [[nodiscard]] CType common(CType a, CType b) const;
  /// All that two compatible types say together.
  CType composite(CType a, CType b);

private:
  CType add(Shape shape);

  std::deque<Shape> shapes_;
  CType void_;
  std::array<CType, 2> plainChars_;
  std::vector<std::array<CType, 2>> arithmetic_; ///< By rank, then by signedness.
};

} // namespace brisk::c
