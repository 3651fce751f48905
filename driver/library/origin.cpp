#include "driver/library/origin.h"

#include "analysis/attributes/calls/library.h"

#include <set>

namespace brisk {
namespace {

/// Whether the user defines one of C's names that the member needs, however indirectly.
bool isAdapted(const Contribution& member, const Module& module, const Definers& definers) {
  // What stands in for cc65's functions calls these as well, whoever defines them.
  std::set<std::string> seen{"_fwrite", "_cputc", "_memcpy"};
  for (std::vector<std::string> needed = member.imports; !needed.empty();) {
    const std::string symbol = needed.back();
    needed.pop_back();
    if (!seen.insert(symbol).second)
      continue;
    const Contribution* definer = definers.of(symbol);
    if (definer != nullptr && definer->isStock)
      needed.append_range(definer->imports);
    else if (symbol.starts_with('_') && (definer != nullptr || module.find(symbol.substr(1))))
      return true;
  }
  return false;
}

bool isDeclaredByUs(const Global& declaration) {
  const Sources& sources = declaration.module().context().sources;
  return declaration.location.isKnown() &&
         sources.name(declaration.location.file).starts_with(builtInFolder);
}

/// Whether a function keeps its meaning whoever defines it. The compiler itself calls `memcpy` and
/// `memset`, as cc65 does, and to expect a jump that never comes does no harm.
bool isAlwaysStandard(const facts::LibraryFunction& function) {
  return function.name == "memcpy" || function.name == "memset" ||
         function.behaviour == facts::Behaviour::SetsJump ||
         function.behaviour == facts::Behaviour::Jumps;
}

} // namespace

Definers::Definers(const ForeignCode& foreign) {
  for (const Contribution* each : foreign)
    for (const std::string& symbol : each->exports)
      bySymbol_.try_emplace(symbol, each);
}

const Contribution* Definers::of(std::string_view symbol) const {
  const auto found = bySymbol_.find(symbol);
  return found != bySymbol_.end() ? found->second : nullptr;
}

Origin originOf(const Global& declaration, const Definers& definers) {
  using enum Origin;
  // Whoever includes our math.h wants what it declares, and cc65's library has none of that.
  if (definers.isEmpty())
    return isDeclaredByUs(declaration) ? Nothing : Unknown;
  const Contribution* definer = definers.of(symbolOf(declaration));
  if (definer == nullptr)
    return Nothing;
  if (!definer->isStock)
    return definer->isMember ? UsersLibrary : UsersObject;
  return isAdapted(*definer, declaration.module(), definers) ? AdaptedStock : Stock;
}

void markOverridden(Module& module, const Definers& definers) {
  for (Function* function : module.functions()) {
    const facts::LibraryFunction* known = facts::libraryFunctionNamed(function->name());
    if (known == nullptr || function->isDefined() || isAlwaysStandard(*known))
      continue;
    // The link takes no member for a name that nothing uses, so that says nothing of its owner.
    const Contribution* definer = definers.of(symbolOf(*function));
    function->set(Trait::Overridden,
                  definer != nullptr ? !definer->isStock : function->isReferenced());
  }
}

} // namespace brisk
