/// The lattice of what a pointer can address, and how address arithmetic moves through it.
#pragma once

#include "analysis/attributes/pointers/objects.h"
#include "analysis/attributes/pointers/offsets.h"

namespace brisk::facts {

struct Pointee {
  const Object* object;
  Offsets offsets; ///< Modulo the object's period.

  bool operator==(const Pointee&) const = default;
};

struct Pointees {
  SmallVector<Pointee, 1> targets; ///< In order of their objects' numbers.
  bool mayBeNull = false;
  /// Besides the targets, it may hold the address of any shared object, or of none.
  bool mayBeOutside = false;
  /// It may address anything at all, private or not.
  bool isUnknown = false;

  static Pointees worst() { return {{}, true, true, true}; }
  static Pointees null() { return {{}, true}; }
  static Pointees outside() { return {{}, true, true}; }
  static Pointees into(const Object& object, int offset = 0);

  [[nodiscard]] Pointees shiftedBy(const Offsets& distances) const;
  /// The same objects, any multiple of `step` further on.
  [[nodiscard]] Pointees steppedBy(int step) const;
  bool join(const Pointees& other);
  bool operator==(const Pointees&) const = default;
};

/// The pointer below a chain of getelementptrs.
const Value* baseOf(const Value* pointer);
/// The one value that the pointer is derived from, looking through phis and selects too; or null.
const Value* rootOf(const Value* pointer);

/// What a base addresses, where it shows that by itself: a constant or an alloca.
std::optional<Pointees> evidentPointees(const Objects& objects, const Value* base);

/// A pointer that is dereferenced cannot lie just past a member array, nor can a constant one be
/// null: it means address 0.
enum class Purpose : std::uint8_t { Value, Dereference };

/// What `pointer` addresses, given what its base does.
Pointees followOffsets(Pointees base, const Value* pointer, Purpose purpose);

std::string describe(const Pointees& pointees);

} // namespace brisk::facts
