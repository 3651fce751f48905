/// A struct, and the variables that stand in for runs of its members. The program can be switched
/// from the one to the others and back.
#pragma once

#include "ir/module.h"

#include <set>

namespace brisk::layout {

bool isArrayOfStructs(Type type);

class Division {
public:
  /// It starts with every cut that the struct's type allows.
  explicit Division(Variable& whole);

  [[nodiscard]] Variable& whole() const { return *whole_; }
  [[nodiscard]] bool hasCuts() const { return cuts_.size() > 1; }
  [[nodiscard]] const std::map<int, Variable*>& pieces() const { return pieces_; }

  void keepTogetherFrom(int start) { cuts_.erase(cuts_.upper_bound(start), cuts_.end()); }
  void makePieces();
  void usePieces();
  /// Returns the pieces, which nothing else refers to any more.
  std::vector<Global*> useWhole();

private:
  [[nodiscard]] int endOf(int offset) const;
  [[nodiscard]] Type typeBetween(int start, int end) const;
  void cutBlockOperation(Instruction& operation, unsigned operand, int offset) const;

  Variable* whole_;
  std::set<int> cuts_;
  std::map<int, Variable*> pieces_; ///< By their offsets.
};

} // namespace brisk::layout
