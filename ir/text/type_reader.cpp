#include "ir/text/type_reader.h"

#include <fmt/core.h>

#include <ranges>

namespace brisk::irtext {

namespace {

std::vector<Type> typesOf(std::span<const OpenType> parts) {
  return {std::from_range, parts | std::views::transform(&OpenType::type)};
}

} // namespace

OpenType TypeReader::named(const Name& name) { return {aliasOf(name).type}; }

OpenType TypeReader::upReference(unsigned levels, SourceLocation where) {
  const Type placeholder = graph_.opaque();
  return {placeholder, {{placeholder, levels, where}}};
}

OpenType TypeReader::pointer(OpenType pointee, AddressSpace space) {
  return enclose(graph_.pointer(pointee.type, space), {&pointee, 1});
}

OpenType TypeReader::array(OpenType element, std::uint64_t count) {
  return enclose(graph_.array(element.type, count), {&element, 1});
}

OpenType TypeReader::structure(std::vector<OpenType> members) {
  return enclose(graph_.structure(typesOf(members)), members);
}

OpenType TypeReader::function(OpenType result, VariadicList<OpenType> parameters,
                              Convention convention) {
  const Type type =
      graph_.function(result.type, typesOf(parameters.items), parameters.isVariadic, convention);
  parameters.items.push_back(std::move(result));
  return enclose(type, parameters.items);
}

Type TypeReader::close(const OpenType& type) {
  if (!type.upReferences.empty())
    throw Error{type.upReferences.front().where, "this up-reference leads out of its type"};
  return type.type;
}

void TypeReader::define(const Name& name, Type definition) {
  Alias& alias = aliasOf(name);
  if (alias.isDefined)
    throw Error{name.where, fmt::format("the type %{} is defined twice", name.text)};
  alias.isDefined = true;
  if (definition && !graph_.refine(alias.type, definition))
    throw Error{name.where, fmt::format("the type %{} would contain itself", name.text)};
  graph_.setName(alias.type, name.text);
}

void TypeReader::checkAllDefined() const {
  for (const auto& [name, alias] : aliases_)
    if (!alias.isDefined)
      throw Error{alias.firstUse, fmt::format("the type %{} is not defined", name)};
}

TypeReader::Alias& TypeReader::aliasOf(const Name& name) {
  const auto [entry, isNew] = aliases_.try_emplace(name.text);
  if (isNew)
    entry->second = {graph_.opaque(), name.where};
  return entry->second;
}

OpenType TypeReader::enclose(Type type, std::span<const OpenType> parts) {
  OpenType enclosing{type};
  for (const OpenType& part : parts) {
    for (const auto& [placeholder, levels, where] : part.upReferences) {
      if (levels > 1)
        enclosing.upReferences.push_back({placeholder, levels - 1, where});
      else if (!graph_.refine(placeholder, type))
        throw Error{where, "this up-reference makes a type contain itself"};
    }
  }
  return enclosing;
}

} // namespace brisk::irtext
