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

bool callsOutside(const Module& module) {
  return std::ranges::any_of(module.functions(), std::not_fn(&Function::isDefined));
}

/// What defines a symbol, as far as is known.
enum class Origin : std::uint8_t { Unknown, Stock, UsersLibrary, UsersObject };

Origin originOf(const std::string& symbol, const std::vector<const Contribution*>& foreign) {
  for (const Contribution* each : foreign)
    if (std::ranges::contains(each->exports, symbol))
      return each->isStock    ? Origin::Stock
             : each->isMember ? Origin::UsersLibrary
                              : Origin::UsersObject;
  return Origin::Unknown;
}

bool isMissing(Origin origin) { return origin == Origin::Unknown; }
bool isStock(Origin origin) { return origin == Origin::Stock; }
/// A project's library may well be a copy of cc65's.
bool mayBeStock(Origin origin) { return origin != Origin::UsersObject; }

struct Part {
  std::string_view file;
  std::string_view prefix; ///< Before the name of the function that each one provides.
  bool (*mayReplace)(Origin);
  bool prints = false;
};

constexpr Part mathematics{"math.c", "", isMissing};
constexpr Part widePrinting{"print.c", "__wide_", mayBeStock, true};
constexpr Part knownFormats{"formats.c", "", isMissing, true};
constexpr Part shortFunctions{"short.c", "__short_", mayBeStock};
constexpr Part wholeProgramFunctions{"whole_program.c", "__whole_", isStock};

std::unique_ptr<Module> compilePart(const Part& part, const Settings& settings, Session& session) {
  static const std::map<std::string_view, std::string_view> sources{
#include "support_library.inc"
  };
  const std::string shared = part.prints ? std::string(sources.at("output.c")) + "#line 1\n" : "";
  return compileBuiltIn(std::string(part.file), shared + std::string(sources.at(part.file)),
                        settings, session);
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

void merge(Module& library, const Part& part, Module& module,
           const std::vector<const Contribution*>& foreign) {
  std::vector<Global*> added = library.globals();
  for (Global* global : library.globals()) {
    const bool provides = global->isDefined() && global->linkage == Linkage::Exported;
    const std::string name = global->name().substr(provides ? part.prefix.size() : 0);
    // A function of the user's own that only shares a name has another type.
    Global* namesake = module.find(name);
    if (namesake != nullptr && !global->isDefined()) {
      global->replaceWith(*namesake);
    } else if (namesake != nullptr && provides && !namesake->isDefined() &&
               namesake->is<Function>() &&
               part.mayReplace(originOf(symbolOf(*namesake), foreign)) &&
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
void cutFormats(Module& module, const std::vector<const Contribution*>& foreign,
                const Settings& settings, Session& session) {
  if (isMissing(originOf("__printf", foreign)))
    return;
  FormatCalls calls(module, characterMapOf(settings.code.platform->characters));
  if (calls.isEmpty())
    return;
  const auto library = compilePart(knownFormats, settings, session);
  calls.cut(*library);
  merge(*library, knownFormats, module, foreign);
}

} // namespace

void addSupportLibrary(Module& module, const std::vector<const Contribution*>& foreign,
                       const Settings& settings, Session& session) {
  const auto add = [&](const Part& part) {
    merge(*compilePart(part, settings, session), part, module, foreign);
  };
  if (declaresFloatFunction(module))
    add(mathematics);
  if (mayPrintWideValues(module))
    add(widePrinting);
  // The rest only improves on cc65's library, and counts on the level's passes to do so.
  if (settings.code.level == Level::O0 || settings.pipeline.passes)
    return;
  cutFormats(module, foreign, settings, session);
  if (callsOutside(module))
    add(shortFunctions);
  if (callsOutside(module) && !foreign.empty())
    add(wholeProgramFunctions);
}

} // namespace brisk
