/// Whether accesses within one function can touch the same bytes.
///
/// An SSA value that two addresses have in common is taken to hold the same number in both, so
/// answers concern one iteration of a loop, or addresses of which one is invariant in it.
#pragma once

#include "analysis/program_facts.h"
#include "ir/address.h"

namespace brisk {

class Dominators;
class Ranges;

/// Some bytes of memory.
struct Location {
  Value* pointer;
  int size;

  /// What a load reads, or what a store or block operation writes.
  static Location of(const Instruction& access);
};

class Aliases {
public:
  /// Ranges, where given, tell apart indices whose values cannot meet.
  explicit Aliases(const ProgramFacts& facts, const Ranges* ranges = nullptr)
      : facts_(&facts), ranges_(ranges) {}

  [[nodiscard]] bool mayOverlap(Location a, Location b) const;
  /// How many bytes after `a` `b` lies, where that is a constant.
  [[nodiscard]] std::optional<int> distance(Value* a, Value* b) const;
  /// Whether any instruction, a call included, may read or write there.
  [[nodiscard]] bool mayRead(const Instruction& instruction, Location location) const;
  [[nodiscard]] bool mayWrite(const Instruction& instruction, Location location) const;

  /// The same questions about what loads and stores touch.
  [[nodiscard]] bool mayOverlap(const Instruction& a, const Instruction& b) const {
    return mayOverlap(Location::of(a), Location::of(b));
  }
  [[nodiscard]] bool mayRead(const Instruction& instruction, const Instruction& access) const {
    return mayRead(instruction, Location::of(access));
  }
  [[nodiscard]] bool mayWrite(const Instruction& instruction, const Instruction& access) const {
    return mayWrite(instruction, Location::of(access));
  }

  /// The pointer as a base, a constant and scaled indices, with constants taken out of those.
  /// A fixed address has no base.
  [[nodiscard]] const SplitAddress& split(Value* pointer) const { return resolve(pointer).address; }

  /// Whether the pointer, or anything that it is made from, is computed anew from `block` on. A
  /// search for the same address must not pass the start of such a block.
  [[nodiscard]] bool variesFrom(Value* pointer, const Block* block,
                                const Dominators& dominators) const;

private:
  struct Resolved {
    SplitAddress address;
    facts::Pointees pointees;
  };

  [[nodiscard]] const Resolved& resolve(Value* pointer) const;

  const ProgramFacts* facts_;
  const Ranges* ranges_;
  mutable std::unordered_map<const Value*, Resolved> resolved_;
};

} // namespace brisk
