/// Types as text. A recursive type is written by name or with up-references: in `{ i16, \2* }`,
/// `\2` is the type two levels out from it, the first level being the pointer.
#pragma once

#include "ir/text/names.h"
#include "ir/type.h"

namespace brisk {

/// The type as messages show it.
std::string spell(Type type);

/// Spells the types of one text, giving each that has a name, or needs one, a name of its own.
class TypePrinter {
public:
  std::string spell(Type type);
  /// A line `%name = type ...` for each name that has been used, ending with any comment.
  std::string definitions(std::string (*comment)(Type) = nullptr);

private:
  std::string spellOut(Type type);

  std::unordered_map<std::uint32_t, std::string> names_; ///< By type id; empty if spelt in place.
  std::vector<Type> named_;
  std::vector<Type> enclosing_;
  NameScope scope_;
};

} // namespace brisk
