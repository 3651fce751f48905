/// The pieces of memory that pointers can address: each global, each alloca (all its activations
/// together) and each call of an allocator (all the blocks that it returns).
#pragma once

#include "ir/module.h"

#include <deque>
#include <unordered_map>

namespace brisk::facts {

struct Object {
  Value* value;    ///< The global, alloca or call.
  unsigned number; ///< Dense, in the module's order.
  /// Offsets into the object are counted modulo this: the size of an element, for an array of
  /// structs, and otherwise the whole size where that is known. It may be larger than the object.
  int period;
  bool isOnePeriod; ///< Whether the period is its whole size.
  /// Set once `Sharing` has acted on it. Sharing never ends, so this spares looking that up.
  mutable bool isSeenShared = false;

  /// Whether it holds its initial bytes for ever.
  [[nodiscard]] bool isConstant() const;
};

class Objects {
public:
  explicit Objects(const Module& module);

  [[nodiscard]] const std::deque<Object>& all() const { return objects_; }
  /// Null for a value that provides no memory, or is newer than this table.
  [[nodiscard]] const Object* find(const Value* value) const;

private:
  void add(Value& value, Type type);
  void add(Value& value, int period, bool isOnePeriod);

  std::deque<Object> objects_;
  SideTable<Global, const Object*> ofGlobals_;
  /// With the id, which tells an instruction from a later one at its host address.
  std::unordered_map<const Value*, std::pair<const Object*, unsigned>> ofInstructions_;
};

} // namespace brisk::facts
