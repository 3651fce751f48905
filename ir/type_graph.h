/// Owns and uniques types, and refines opaque ones.
#pragma once

#include "ir/type.h"

#include <memory>
#include <string>
#include <vector>

namespace brisk {

class TypeGraph {
public:
  TypeGraph();
  ~TypeGraph();

  Type voidType();
  Type label();
  Type integer(unsigned bits);
  Type floatType();
  Type pointer(Type pointee, AddressSpace space = AddressSpace::General);
  Type array(Type element, std::uint64_t count);
  Type structure(const std::vector<Type>& members);
  Type function(Type result, const std::vector<Type>& parameters, bool variadic = false,
                Convention convention = Convention::Fastcall);
  /// A new type, equal to no other until it is refined.
  Type opaque();

  /// Makes `opaque` mean `definition` everywhere. Fails, changing nothing, when the type would
  /// contain itself by value.
  [[nodiscard]] bool refine(Type opaque, Type definition);

  /// Gives the type an alias for printing. Names are no part of its identity.
  void setName(Type type, std::string name);

private:
  struct Table;
  std::unique_ptr<Table> table_;
};

} // namespace brisk
