#include "ir/linker.h"

#include "ir/text/type_printer.h"

#include <algorithm>
#include <set>

namespace brisk {

namespace {

/// The exported globals of one name, in the order of their modules.
using Namesakes = std::vector<Global*>;

bool isUnprototyped(const Global& global) {
  return global.is<Function>() && !global.isDefined() &&
         global.as<Function>()->has(Trait::Unprototyped);
}

/// Whether the type is opaque or ends in an array of unknown length.
bool isOpenEnded(Type type) {
  while (type.isStruct() && !type.members().empty())
    type = type.members().back();
  return !type.isSized() || type.size() == 0;
}

/// The one that stands for them all: the definition, or else the declaration that says most.
Global& representativeOf(const Namesakes& namesakes) {
  return **std::ranges::max_element(namesakes, {}, [](const Global* global) {
    return std::tuple(global->isDefined(), global->isZeroPage(), !isUnprototyped(*global),
                      !isOpenEnded(global->valueType()));
  });
}

/// Refines each opaque type within one to the aggregate at the same place within the other.
void matchTypes(Type first, Type second, TypeGraph& types) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
  for (std::vector work{std::pair(first, second)}; !work.empty();) {
    auto [a, b] = work.back();
    work.pop_back();
    if (a == b || !seen.emplace(a.id(), b.id()).second)
      continue;
    if (b.isOpaque())
      std::swap(a, b);
    // A `void*` in the other file, which points to a byte, says nothing about a struct. And a type
    // that would contain itself stays opaque.
    if (a.isOpaque() && (b.isOpaque() || b.isStruct() || b.isArray()))
      std::ignore = types.refine(a, b);
    else if (a.kind() == b.kind() && a.parts().size() == b.parts().size())
      for (std::size_t index = a.parts().size(); index-- > 0;)
        work.emplace_back(a.parts()[index], b.parts()[index]);
    else if (a.isFunction() && b.isFunction())
      work.emplace_back(a.result(), b.result());
  }
}

std::string compareVariables(Type kept, Type other) {
  if (isOpenEnded(kept) || isOpenEnded(other) || kept.size() == other.size())
    return {};
  return fmt::format("has a size of {} here, and of {} in another file", other.size(), kept.size());
}

std::string compareFunctions(const Global& keptFunction, const Global& otherFunction) {
  const Type kept = keptFunction.valueType();
  const Type other = otherFunction.valueType();
  const auto sameSize = [](Type a, Type b) { return a.size() == b.size(); };
  const bool isLoose = isUnprototyped(keptFunction) || isUnprototyped(otherFunction);
  // A caller may ignore a result, and old code declares `int f()` for what returns nothing.
  const bool resultsFit = other.result().isVoid() || sameSize(kept.result(), other.result()) ||
                          (kept.result().isVoid() && (isLoose || !keptFunction.isDefined()));
  if (!resultsFit)
    return "returns a value of a different size in another file";
  if (isLoose)
    return {};
  if (kept.isVariadic() != other.isVariadic() ||
      !std::ranges::equal(kept.parameters(), other.parameters(), sameSize))
    return "takes parameters of different sizes in another file";
  if (!kept.parameters().empty() && !kept.isVariadic() && kept.convention() != other.convention())
    return "has a different calling convention in another file";
  return {};
}

/// As `extern void name;` and inline assembly make it, with no word on what stands there.
bool isBareLabel(const Global& global) {
  const Type type = global.valueType();
  return global.is<Variable>() && !global.isDefined() && type.isSized() && type.size() == 0;
}

void checkAgreement(const Global& kept, const Global& other, Diagnostics& diagnostics) {
  if (other.isDefined()) {
    diagnostics.error(other.location, "'{}' is defined twice", other.name())
        .note(kept.location, "the first definition is here");
    return;
  }
  if (isBareLabel(kept) || isBareLabel(other))
    return;
  const std::string difference =
      kept.kind() != other.kind() ? "is a function in one file and a variable in another"
      : kept.is<Function>()       ? compareFunctions(kept, other)
                                  : compareVariables(kept.valueType(), other.valueType());
  if (!difference.empty())
    diagnostics.error(other.location, "'{}' {}", other.name(), difference)
        .note(kept.location, "it is {} here, as {} rather than {}",
              kept.isDefined() ? "defined" : "declared", spell(kept.valueType()),
              spell(other.valueType()));
}

void absorb(Global& kept, Global& other) {
  if (auto* variable = kept.as<Variable>(); variable != nullptr && other.is<Variable>()) {
    variable->isVolatile |= other.as<Variable>()->isVolatile;
    variable->setReadOnly(variable->isReadOnly() &&
                          (variable->isDefined() || other.as<Variable>()->isReadOnly()));
  }
  other.replaceWith(kept);
  other.module().erase({&other});
}

} // namespace

std::unique_ptr<Module> link(std::vector<std::unique_ptr<Module>> modules,
                             Diagnostics& diagnostics) {
  Context& context = modules.front()->context();
  std::map<std::string, Namesakes> symbols;
  for (const auto& module : modules)
    for (Global* global : module->globals())
      if (global->linkage == Linkage::Exported)
        symbols[global->name()].push_back(global);

  // Every refinement comes first, since one symbol may give the size of another.
  for (const auto& [name, namesakes] : symbols) {
    const Global& kept = representativeOf(namesakes);
    for (const Global* other : namesakes)
      matchTypes(kept.valueType(), other->valueType(), context.types);
  }
  for (const auto& [name, namesakes] : symbols) {
    Global& kept = representativeOf(namesakes);
    for (Global* other : namesakes) {
      if (other != &kept) {
        checkAgreement(kept, *other, diagnostics);
        absorb(kept, *other);
      }
    }
  }

  auto program = std::make_unique<Module>(context);
  for (const auto& module : modules) {
    for (Global* global : module->globals()) {
      if (Global* holder = program->find(global->name());
          holder != nullptr && global->linkage == Linkage::Exported)
        program->rename(*holder, holder->name() + ".static");
      program->adopt(*global);
    }
  }
  return program;
}

} // namespace brisk
