/// What is known of each object's bytes. Offsets are those of `ProgramFacts`, so an array of
/// structs is described by one element, whose size is the object's period.
#pragma once

#include "analysis/type_tree/inference.h"

namespace brisk {

class MemoryTypes {
public:
  explicit MemoryTypes(const facts::Objects& objects) : contents_(objects.all().size()) {}

  /// The kinds of `size` bytes from any of the starts.
  [[nodiscard]] TypeTree read(const facts::Pointees& starts, int size) const;
  /// Adds the kinds of `size` bytes, and returns whether any is new.
  bool write(const facts::Pointee& start, const TypeTree& kinds, int size, SourceLocation where);
  /// Notes that the pointer at `start` may address `pointees`.
  void link(const facts::Pointee& start, const facts::Pointees& pointees);

  [[nodiscard]] const std::optional<TypeConflict>& conflictIn(const facts::Object& object) const {
    return contents_[object.number].conflict;
  }
  /// The whole tree of what lies at any of the starts, for the rest of that element.
  [[nodiscard]] TypeTree treeAt(const facts::Pointees& starts) const;
  /// The whole tree of an object of `size` bytes.
  [[nodiscard]] TypeTree treeOf(const facts::Object& object, int size) const;

private:
  class EquationWriter;

  struct Contents {
    TypeTree kinds; ///< It has one level.
    std::vector<std::pair<ByteSet, TypeConflict::Witness>> evidence;
    std::optional<TypeConflict> conflict;
    std::map<facts::Offsets, facts::Pointees> links;
  };

  [[nodiscard]] ByteKind kindAt(const facts::Pointee& start, int byte) const;

  std::vector<Contents> contents_;
};

} // namespace brisk
