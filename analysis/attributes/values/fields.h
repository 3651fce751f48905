/// The parts of objects that the program reads, and which writes reach each. A field is one
/// footprint: a scalar variable, a member of every element of an array, every entry of a table.
/// Shared objects have none, unless they are constant.
#pragma once

#include "analysis/attributes/pointers/points_to.h"

namespace brisk::facts {

struct Field {
  const Object* object;
  Footprint footprint;
  unsigned index;  ///< Among its object's.
  unsigned number; ///< Among all.
  /// It has one instance, in a variable, and overlaps no other field: in effect a scalar variable.
  bool isScalar;

  [[nodiscard]] Position position() const { return Position::field(*object->value, index); }
};

/// The fields that an access touches.
struct FieldUses {
  struct Use {
    const Field* field;
    bool isWhole; ///< The access touches exactly one instance of the field, or none.
  };
  std::vector<Use> uses;
  bool isComplete = true; ///< It touches no memory that lacks fields.
};

class Fields {
public:
  explicit Fields(const Solver& solver);

  [[nodiscard]] const Field& at(const Position& position) const;
  [[nodiscard]] unsigned count() const { return all_.size(); }
  [[nodiscard]] const Field& numbered(unsigned number) const { return *all_[number]; }
  /// The scalar field that a load or store touches by naming its address, or null.
  [[nodiscard]] const Field* scalarNamedBy(const Instruction& access) const;
  /// One field in each object that the access can read.
  [[nodiscard]] FieldUses readBy(const Access& access) const;
  /// Every field that the access can change.
  [[nodiscard]] FieldUses writtenBy(const Access& access) const;

private:
  [[nodiscard]] bool hasFields(const Object* object) const;
  template <class Select>
  [[nodiscard]] FieldUses usesOf(const Access& access, Select select) const;

  const Solver* solver_;
  std::vector<std::vector<Field>> byObject_;
  std::vector<const Field*> all_;
};

/// The field as a place in its object, such as `@pool+2:2`.
std::string describe(const Field& field);

} // namespace brisk::facts
