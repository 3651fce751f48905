#include "driver/library/support_library.h"

#include "driver/library/format_calls.h"
#include "driver/library/origin.h"
#include "ir/signature.h"

#include <algorithm>

namespace brisk {
namespace {

bool declaresFloatFunction(const Module& module) {
  return std::ranges::any_of(module.functions(), [](const Function* function) {
    return !function->isDefined() && function->isReferenced() &&
           std::ranges::any_of(function->valueType().parameters(), &Type::isFloat);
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

bool isMissing(Origin origin) { return origin == Origin::Nothing; }
bool isStock(Origin origin) { return origin == Origin::Stock; }
/// A project's library may well be a copy of cc65's, whose printf would garble a float.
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
constexpr Part quickFunctions{"quick.c", "__quick_", isStock};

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

void merge(Module& library, const Part& part, Module& module, const ForeignCode& foreign) {
  std::vector<Global*> added = library.globals();
  for (Global* global : library.globals()) {
    const bool provides = global->isDefined() && global->linkage == Linkage::Exported;
    const std::string name = global->name().substr(provides ? part.prefix.size() : 0);
    // A function of the user's own that only shares a name has another type.
    Global* namesake = module.find(name);
    if (namesake != nullptr && !global->isDefined()) {
      // What is private to the program, such as a static `cputc`, is not what the library means.
      if (namesake->isDefined() && namesake->linkage == Linkage::Internal)
        module.rename(*namesake, name + ".own");
      else
        global->replaceWith(*namesake);
    } else if (namesake != nullptr && provides && !namesake->isDefined() &&
               namesake->is<Function>() && part.mayReplace(originOf(*namesake, foreign)) &&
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

void cutFormats(Module& module, const ForeignCode& foreign, const Settings& settings,
                Session& session) {
  FormatCalls calls(module, characterMapOf(settings.code.platform->characters),
                    [&](const Global& callee) { return isStock(originOf(callee, foreign)); });
  if (calls.isEmpty())
    return;
  const auto library = compilePart(knownFormats, settings, session);
  calls.cut(*library);
  merge(*library, knownFormats, module, foreign);
}

bool callsStockLibrary(const Module& module, const ForeignCode& foreign) {
  return std::ranges::any_of(module.functions(), [&](const Function* function) {
    return !function->isDefined() && isStock(originOf(*function, foreign));
  });
}

} // namespace

void addSupportLibrary(Module& module, const ForeignCode& foreign, const Settings& settings,
                       Session& session) {
  const auto add = [&](const Part& part) {
    merge(*compilePart(part, settings, session), part, module, foreign);
  };
  if (declaresFloatFunction(module))
    add(mathematics);
  if (mayPrintWideValues(module))
    add(widePrinting);
  // The rest only improves on cc65's library, and counts on the level's passes to do so.
  if (settings.code.level != Level::O0 && !settings.pipeline.passes) {
    cutFormats(module, foreign, settings, session);
    if (callsStockLibrary(module, foreign))
      add(quickFunctions);
  }
  // Last, since what was added makes calls of its own, such as to `fwrite`.
  markOverridden(module, foreign);
}

} // namespace brisk
