/// A region is a set of objects with every pointer that may address them and every use of those
/// pointers. Nothing outside it can tell how its addresses are written, so it may change as one.
#pragma once

#include "ir/diagnostics.h"
#include "transform/layout/sum.h"

namespace brisk {
class ProgramFacts;
}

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

/// A load, store, memset or one side of a memcopy; or a call, whose size is zero.
struct Access {
  Instruction* instruction;
  unsigned operand;
  Pointer pointer;
  Sum size;

  [[nodiscard]] bool isBulk() const {
    return instruction->op() == Op::MemCopy || instruction->op() == Op::MemSet;
  }
  [[nodiscard]] bool movesPointer() const {
    return !isBulk() && instruction->accessType().isPointer();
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

  [[nodiscard]] bool holdsFunctions() const { return objects.front()->is<Function>(); }
};

/// Every region that has an object. Valid until the module changes.
std::vector<Region> findRegions(const Module& module, const ProgramFacts& facts);

/// Of a variable or an alloca.
inline Type typeOfObject(const Value* object) {
  const auto* alloca = object->as<Instruction>();
  return alloca != nullptr ? alloca->elementType : object->as<Global>()->valueType();
}

inline SourceLocation locationOf(const Value* value) {
  if (const auto* argument = value->as<Argument>())
    return argument->function().location;
  if (const auto* global = value->as<Global>())
    return global->location;
  return value->is<Instruction>() ? value->as<Instruction>()->location : SourceLocation{};
}

} // namespace brisk::layout
