#include "ir/type_graph.h"

#include "ir/types/refinement.h"

#include <cassert>

namespace brisk {

namespace {

constexpr unsigned widestCachedInteger = 64;

} // namespace

TypeGraph::TypeGraph()
    : table_(std::make_unique<TypeTable>()), void_(table_->intern({TypeKind::Void})),
      integers_(widestCachedInteger + 1) {}

TypeGraph::~TypeGraph() = default;

Type TypeGraph::voidType() { return void_; }
Type TypeGraph::label() { return table_->intern({TypeKind::Label}); }
Type TypeGraph::floatType() { return table_->intern({.kind = TypeKind::Float, .count = 32}); }
Type TypeGraph::opaque() { return table_->addOpaque(); }

Type TypeGraph::integer(unsigned bits) {
  const TypeHead head{.kind = TypeKind::Integer, .count = bits};
  if (bits >= integers_.size())
    return table_->intern(head);
  if (!integers_[bits])
    integers_[bits] = table_->intern(head);
  return integers_[bits];
}

Type TypeGraph::pointer(Type pointee, AddressSpace space) {
  return table_->intern({.kind = TypeKind::Pointer, .space = space, .count = 16}, {&pointee, 1});
}

Type TypeGraph::array(Type element, std::uint64_t count) {
  return table_->intern({.kind = TypeKind::Array, .count = count}, {&element, 1});
}

Type TypeGraph::structure(const std::vector<Type>& members) {
  return table_->intern({TypeKind::Struct}, members);
}

Type TypeGraph::function(Type result, const std::vector<Type>& parameters, bool variadic,
                         Convention convention) {
  std::vector<Type> parts(std::from_range, parameters);
  parts.insert(parts.begin(), result);
  return table_->intern(
      {.kind = TypeKind::Function, .convention = convention, .isVariadic = variadic}, parts);
}

bool TypeGraph::refine(Type opaque, Type definition) {
  assert(opaque.isOpaque());
  const std::vector<TableNode*> retired = refineNode(*table_, nodeOf(opaque), nodeOf(definition));
  std::erase_if(listeners_, [](const auto& listener) { return listener.expired(); });
  for (const auto& subscriber : std::vector(listeners_))
    if (const auto listener = subscriber.lock())
      for (TableNode* node : retired)
        (*listener)(node->id, Type(node));
  return !retired.empty();
}

void TypeGraph::subscribe(const std::shared_ptr<Listener>& listener) {
  listeners_.push_back(listener);
}

void TypeGraph::setName(Type type, std::string name) {
  if (type.name().empty())
    type.node().name = std::move(name);
}

} // namespace brisk
