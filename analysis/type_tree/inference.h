/// Infers type trees for a whole program from how it uses its bytes, not from what it declares.
///
/// Kinds flow both ways through loads, stores, casts, phis, copies, calls and returns, until
/// nothing changes. Where an access lands, with its stride, comes from `ProgramFacts`, and so do
/// the links from pointers to what they address, which make the deeper levels of a tree.
#pragma once

#include "analysis/program_facts.h"
#include "analysis/type_tree/type_tree.h"

namespace brisk {

/// Two uses that take one byte of an object to be different things.
struct TypeConflict {
  struct Witness {
    ByteKind kind;
    SourceLocation where;
  };
  Witness first, second;
};

class TypeInference {
public:
  TypeInference(const Module& module, const ProgramFacts& facts);
  ~TypeInference();

  /// Of an argument or an instruction.
  [[nodiscard]] TypeTree treeOfValue(const Value* value) const;
  /// What a variable, an alloca or an allocated block holds.
  [[nodiscard]] TypeTree treeOfObject(const Value* object) const;
  /// What `size` bytes from the pointer may hold, without looking through any pointer in them.
  [[nodiscard]] TypeTree bytesAt(const Value* pointer, int size) const;
  /// The first one found in the object.
  [[nodiscard]] std::optional<TypeConflict> conflictIn(const Value* object) const;

private:
  class Solution;
  std::unique_ptr<Solution> solution_;
};

/// What `--print=type-trees` shows.
std::string printTypeTrees(ProgramFacts& facts);

} // namespace brisk
