/// Owns and uniques types, and refines opaque ones.
#pragma once

#include "ir/type.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace brisk {

class TypeTable;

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

  /// Hears, once a refinement is complete, of each id that it retired and the type it now means.
  using Listener = std::function<void(std::uint32_t retiredId, Type type)>;
  /// For a cache keyed by id. The subscription lasts as long as the caller keeps the listener.
  void subscribe(const std::shared_ptr<Listener>& listener);

  /// Gives the type an alias for printing, unless it has one. Names are no part of its identity.
  void setName(Type type, std::string name);

private:
  std::unique_ptr<TypeTable> table_;
  std::vector<std::weak_ptr<Listener>> listeners_;
  Type void_;
  std::vector<Type> integers_; ///< The narrow ones by width, since passes ask for them so often.
};

} // namespace brisk
