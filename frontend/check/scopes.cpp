#include "frontend/check/scopes.h"

#include <ranges>

namespace brisk::c {

namespace {

Symbol* symbolIn(const Scope& scope, std::string_view name) {
  const auto found = scope.symbols.find(name);
  return found == scope.symbols.end() ? nullptr : found->second;
}

const Tag* tagIn(const Scope& scope, std::string_view name) {
  const auto found = scope.tags.find(name);
  return found == scope.tags.end() ? nullptr : &found->second;
}

template <class T>
T* searchOutwards(const std::deque<Scope>& open, std::string_view name,
                  T* (*lookUp)(const Scope&, std::string_view)) {
  for (const auto& scope : std::views::reverse(open))
    if (T* found = lookUp(scope, name))
      return found;
  return nullptr;
}

} // namespace

Nesting Scopes::open() {
  open_.emplace_back();
  return Nesting([this] { open_.pop_back(); });
}

Symbol* Scopes::find(std::string_view name) const { return searchOutwards(open_, name, symbolIn); }
Symbol* Scopes::findInCurrent(std::string_view name) const { return symbolIn(open_.back(), name); }
const Tag* Scopes::findTag(std::string_view name) const {
  return searchOutwards(open_, name, tagIn);
}
const Tag* Scopes::findTagInCurrent(std::string_view name) const {
  return tagIn(open_.back(), name);
}

std::vector<const Symbol*> Scopes::visibleSymbols() const {
  std::vector<const Symbol*> symbols;
  for (const auto& scope : std::views::reverse(open_))
    for (const auto& entry : scope.symbols)
      symbols.push_back(entry.second);
  return symbols;
}

} // namespace brisk::c
