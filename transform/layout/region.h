/// A region is a set of objects with every pointer that may address them and every use of those
/// pointers. Nothing outside it can tell how its addresses are written, so it may change as one.
#pragma once

#include "ir/diagnostics.h"
#include "transform/layout/sum.h"

namespace brisk::layout {

/// Places where pointers rest, which must all spell them alike: a phi or select; a parameter or
/// a result; or some bytes of memory with every load that reads them.
struct Holder {
  std::vector<Value*> values;
  std::vector<Function*> functions; ///< Those that return it.
  bool isInMemory = false;
};

/// Where a pointer comes from: an object, a holder, or neither when it is null or undefined.
struct Pointer : Route {
  std::optional<unsigned> object, holder; ///< Numbered within the region.

  [[nodiscard]] bool isNull() const { return !object && !holder; }
  [[nodiscard]] Pointer plus(const Sum& bytes) const {
    Pointer moved = *this;
    moved.offset.add(bytes);
    return moved;
  }
};

/// A pointer comes to rest: it is an input of a phi or select, an argument, a returned or stored
/// value, or a relocation.
struct Transfer {
  Use use;
  Pointer pointer;
  unsigned holder;
};

/// A load, store, memset or one side of a memcopy. Or a call, of size zero, through the pointer; or
/// one that lends the library some bytes, or with size zero a string.
struct Access {
  Instruction* instruction;
  unsigned operand;
  Pointer pointer;
  Sum size;

  [[nodiscard]] bool isBulk() const {
    return instruction->op() == Op::MemCopy || instruction->op() == Op::MemSet;
  }
  [[nodiscard]] bool isLoan() const { return instruction->op() == Op::Call && operand != 0; }
  [[nodiscard]] bool movesPointer() const {
    return !isBulk() && !isLoan() && instruction->accessType().isPointer();
  }
};

/// A comparison or a difference of two pointers.
struct Comparison {
  Instruction* instruction;
  Pointer a, b;

  [[nodiscard]] bool isEquality() const {
    return instruction->op() == Op::Eq || instruction->op() == Op::Ne;
  }
};

/// Why a region stays as it is, in words for the user.
struct Obstacle {
  SourceLocation where;
  std::string reason;
  std::optional<Diagnostic::Note> other; ///< A second use, which disagrees with the first.
};

struct Region {
  /// Variables and allocas, or else functions.
  std::vector<Value*> objects;
  std::vector<Holder> holders;
  std::vector<Transfer> transfers;
  std::vector<Access> accesses;
  std::vector<Comparison> comparisons;
  std::optional<Obstacle> obstacle;
  /// For each array that `spreadOut` has given a row for each element, the size of those.
  std::map<unsigned, int> spread;

  [[nodiscard]] bool holdsFunctions() const { return objects.front()->is<Function>(); }
};

/// Why a call that the compiler cannot see into is an obstacle.
std::string reasonFor(const Instruction& call);

/// Every region that has an object. Valid until the module changes.
std::vector<Region> findRegions(const Module& module, AnalysisCache& analyses);

/// The region as if each array with elements smaller than `stride` had them that far apart, as when
/// one pointer addresses a hash table's buckets and its nodes' links. Nothing if there is no such
/// array, or if a pointer may step through one.
std::optional<Region> spreadOut(const Region& region, int stride);

inline Type innermostElement(Type type) {
  while (type.isArray())
    type = type.element();
  return type;
}

/// Of a variable or an alloca.
inline Type typeOfObject(const Value* object) {
  const auto* alloca = object->as<Instruction>();
  return alloca != nullptr ? alloca->elementType() : object->as<Global>()->valueType();
}

inline bool isConstant(const Value* object) {
  return object->is<Variable>() && object->as<Variable>()->isReadOnly();
}

inline SourceLocation locationOf(const Value* value) {
  if (const auto* argument = value->as<Argument>())
    return argument->function().location;
  if (const auto* global = value->as<Global>())
    return global->location;
  return value->is<Instruction>() ? value->as<Instruction>()->location : SourceLocation{};
}

} // namespace brisk::layout
