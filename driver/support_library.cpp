#include "driver/support_library.h"

#include "driver/library/format_calls.h"
#include "ir/signature.h"

#include <algorithm>

namespace brisk {
namespace {

bool isFloat(Type type) { return type.isFloat(); }

bool declaresFloatFunction(const Module& module) {
  return std::ranges::any_of(module.functions(), [](const Function* function) {
    return !function->isDefined() && function->isReferenced() &&
           std::ranges::any_of(function->valueType().parameters(), isFloat);
  });
}

/// Any such argument may find its way to `vprintf`.
bool passesWideExtra(const Instruction* call) {
  if (call->op() != Op::Call || !call->elementType.isVariadic())
    return false;
  return std::ranges::any_of(
      call->arguments().subspan(call->elementType.parameters().size()),
      [](const Value* extra) { return extra->type().isFloat() || extra->type().bits() == 64; });
}

bool mayPrintWideValues(const Module& module) {
  return std::ranges::any_of(module.definedFunctions(), [](const Function* function) {
    return std::ranges::any_of(function->instructions(), passesWideExtra);
  });
}

struct Part {
  std::string_view file;
  std::string_view prefix; ///< Before the name of the function that each one provides.
  bool (*isNeededBy)(const Module&);
};

constexpr Part parts[] = {{"math.c", "", declaresFloatFunction},
                          {"print.c", "__wide_", mayPrintWideValues}};

std::unique_ptr<Module> compilePart(std::string_view file, const std::string& definitions,
                                    const Settings& settings, Session& session) {
  static const std::map<std::string_view, std::string_view> sources{
#include "support_library.inc"
  };
  return compileBuiltIn(std::string(file), definitions + std::string(sources.at(file)), settings,
                        session);
}

void eraseUnreferenced(Module& module, std::vector<Global*> globals) {
  const auto erase = [&](Global* global) {
    const bool isUnused = !global->isReferenced();
    if (isUnused)
      module.erase({global});
    return isUnused;
  };
  while (std::erase_if(globals, erase) != 0) {
  }
}

void merge(Module& library, std::string_view prefix, Module& module,
           const std::set<std::string>& foreign) {
  std::vector<Global*> added = library.globals();
  for (Global* global : library.globals()) {
    const bool provides = global->isDefined() && global->linkage == Linkage::Exported;
    const std::string name = global->name().substr(provides ? prefix.size() : 0);
    // A function of the user's own that only shares a name has another type.
    Global* namesake = module.find(name);
    if (namesake != nullptr && !global->isDefined()) {
      global->replaceWith(*namesake);
    } else if (namesake != nullptr && provides && !namesake->isDefined() &&
               namesake->is<Function>() && !foreign.contains("_" + global->name()) &&
               signaturesAgree(namesake->valueType(), global->valueType())) {
      namesake->replaceWith(*global);
      module.erase({namesake});
    }
    if (provides)
      global->linkage = Linkage::Internal;
    module.adopt(*global);
  }
  eraseUnreferenced(module, std::move(added));
}

/// Only in place of cc65's own printf, whose core is among the foreign symbols of a whole program.
void cutFormats(Module& module, const std::set<std::string>& foreign, const Settings& settings,
                Session& session) {
  if (!foreign.contains("__printf"))
    return;
  FormatCalls calls(module, characterMapOf(settings.code.platform->characters));
  if (calls.isEmpty())
    return;
  const auto library = compilePart("formats.c", calls.definitions(), settings, session);
  calls.cut(*library);
  merge(*library, "", module, foreign);
}

} // namespace

void addSupportLibrary(Module& module, const std::set<std::string>& foreign,
                       const Settings& settings, Session& session) {
  for (const Part& part : parts)
    if (part.isNeededBy(module))
      merge(*compilePart(part.file, "", settings, session), part.prefix, module, foreign);
  // The rest only improves on cc65's library, and counts on the level's passes to do so.
  if (settings.code.level == Level::O0 || settings.pipeline.passes)
    return;
  cutFormats(module, foreign, settings, session);
  if (std::ranges::any_of(module.functions(), std::not_fn(&Function::isDefined)))
    merge(*compilePart("short.c", "", settings, session), "__short_", module, foreign);
}

} // namespace brisk
