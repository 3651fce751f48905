/// Builds the types that the grammar recognises. Names and up-references start as opaque types,
/// and are refined once their meaning has been read.
#pragma once

#include "ir/text/syntax.h"
#include "ir/type_graph.h"

#include <map>

namespace brisk::irtext {

class TypeReader {
public:
  explicit TypeReader(TypeGraph& graph) : graph_(graph) {}

  [[nodiscard]] TypeGraph& graph() const { return graph_; }

  OpenType named(const Name& name);
  OpenType upReference(unsigned levels, SourceLocation where);
  OpenType pointer(OpenType pointee, AddressSpace space);
  OpenType array(OpenType element, std::uint64_t count);
  OpenType structure(std::vector<OpenType> members);
  OpenType function(OpenType result, VariadicList<OpenType> parameters, Convention convention);
  /// For a type that has nothing around it.
  static Type close(const OpenType& type);

  /// A null definition leaves the name opaque.
  void define(const Name& name, Type definition);
  void checkAllDefined() const;

private:
  struct Alias {
    Type type;
    SourceLocation firstUse;
    bool isDefined = false;
  };

  Alias& aliasOf(const Name& name);
  OpenType enclose(Type type, std::span<const OpenType> parts);

  TypeGraph& graph_;
  std::map<std::string, Alias> aliases_;
};

} // namespace brisk::irtext
