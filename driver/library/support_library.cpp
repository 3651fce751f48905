#include "driver/library/support_library.h"

#include "driver/library/format_calls.h"
#include "driver/library/origin.h"
#include "driver/library/wide_values.h"
#include "ir/signature.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

namespace brisk {
namespace {

bool isMissing(Origin origin) { return origin == Origin::Nothing; }
bool isStock(Origin origin) { return origin == Origin::Stock; }
/// A project's library may well be a copy of cc65's, whose printf would garble a float.
bool mayBeStock(Origin origin) { return origin != Origin::UsersObject; }

struct Part {
  std::string_view file;
  std::string_view prefix; ///< Before the name of the function that each one provides.
  bool (*mayReplace)(Origin);
  std::array<std::string_view, 3> sharedFiles; ///< Their text goes ahead of its own.
  bool servesEachFloatType = false;            ///< `sin` then stands for `sinf` and `sinl` too.
};

constexpr Part mathematics{"math.c", "", isMissing, {"float_bits.c"}, true};
constexpr Part derivedMathematics{"derived_math.c", "", isMissing, {"float_bits.c"}, true};
constexpr Part specialMathematics{"special_math.c", "", isMissing, {"float_bits.c"}, true};
constexpr Part wideNumbers{"numbers.c", "", isMissing, {"float_bits.c"}};
constexpr Part widePrinting{
    "print.c", "__wide_", mayBeStock, {"output.c", "conversions.c", "float_bits.c"}};
constexpr Part wideScanning{"scan.c", "__wide_", mayBeStock, {"conversions.c"}};
constexpr Part knownFormats{"formats.c", "", isMissing, {"output.c"}};
constexpr Part quickFunctions{"quick.c", "__quick_", isStock};

std::string_view textOf(std::string_view file) {
  static const std::map<std::string_view, std::string_view> sources{
#include "support_library.inc"
  };
  return sources.at(file);
}

/// The functions that a definition in the part stands for, of those that the module only declares.
std::vector<Function*> servedBy(std::string_view definition, const Part& part, Module& module) {
  std::vector<Function*> served;
  for (const std::string suffix : {"", "f", "l"}) {
    Global* global = module.find(std::string(definition.substr(part.prefix.size())) + suffix);
    if (global != nullptr && global->is<Function>() && !global->isDefined() &&
        (suffix.empty() || part.servesEachFloatType))
      served.push_back(global->as<Function>());
  }
  return served;
}

/// Whether the module calls a function that the part provides. To save compiling the part, this
/// goes by its text, where each such definition starts a line.
bool isWanted(const Part& part, Module& module) {
  for (const auto line : std::views::split(textOf(part.file), '\n')) {
    const std::string_view whole(line), head = whole.substr(0, whole.find('('));
    const std::string_view name = head.substr(head.find_last_of(" *") + 1);
    if (head == whole || head.starts_with(' ') || head.starts_with("static") ||
        !name.starts_with(part.prefix))
      continue;
    if (std::ranges::any_of(servedBy(name, part, module), &Function::isReferenced))
      return true;
  }
  return false;
}

std::unique_ptr<Module> compilePart(const Part& part, const Settings& settings, Session& session) {
  std::string text;
  for (const std::string_view file : part.sharedFiles)
    if (!file.empty())
      text += textOf(file);
  return compileBuiltIn(std::string(part.file), text.append(textOf(part.file)), settings, session);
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

/// A declaration without a prototype, such as `double atof();`, tells only the result.
bool mayDeclare(const Function& declared, Type defined) {
  if (declared.has(Trait::Unprototyped))
    return !defined.isVariadic() && declared.valueType().result().agreesWith(defined.result());
  return signaturesAgree(declared.valueType(), defined);
}

/// Makes the module's declarations of what the library's function stands for refer to it.
void provide(Global& definition, const Part& part, Module& module, const Definers& definers) {
  for (Function* declared : servedBy(definition.name(), part, module)) {
    // A function of the user's own that only shares a name has another type.
    if (part.mayReplace(originOf(*declared, definers)) &&
        mayDeclare(*declared, definition.valueType())) {
      declared->replaceWith(definition);
      module.erase({declared});
    }
  }
  definition.linkage = Linkage::Internal;
}

/// Makes a declaration in the library refer to what the module has under that name.
void resolve(Global& declaration, Module& module) {
  Global* namesake = module.find(declaration.name());
  if (namesake == nullptr)
    return;
  // What is private to the program, such as a static `cputc`, is not what the library means.
  if (namesake->isDefined() && namesake->linkage == Linkage::Internal)
    module.rename(*namesake, declaration.name() + ".own");
  else
    declaration.replaceWith(*namesake);
}

void merge(Module& library, const Part& part, Module& module, const Definers& definers) {
  std::vector<Global*> added = library.globals();
  for (Global* global : added) {
    if (!global->isDefined())
      resolve(*global, module);
    else if (global->linkage == Linkage::Exported)
      provide(*global, part, module, definers);
    module.adopt(*global);
  }
  eraseUnreferenced(module, std::move(added));
}

void cutFormats(Module& module, const Definers& definers, const Settings& settings,
                Session& session) {
  FormatCalls calls(module, characterMapOf(settings.code.platform->characters),
                    [&](const Global& callee) { return isStock(originOf(callee, definers)); });
  if (calls.isEmpty())
    return;
  const auto library = compilePart(knownFormats, settings, session);
  calls.cut(*library);
  merge(*library, knownFormats, module, definers);
}

} // namespace

void addSupportLibrary(Module& module, const ForeignCode& foreign, const Settings& settings,
                       Session& session) {
  const Definers definers(foreign);
  const auto add = [&](const Part& part) {
    if (isWanted(part, module))
      merge(*compilePart(part, settings, session), part, module, definers);
  };
  if (mayPrintWideValues(module))
    add(widePrinting);
  if (mayScanWideValues(module, characterMapOf(settings.code.platform->characters)))
    add(wideScanning);
  // Each part may call those after it.
  for (const Part& part : {wideNumbers, specialMathematics, derivedMathematics, mathematics})
    add(part);
  // The rest only improves on cc65's library, and counts on the level's passes to do so.
  if (settings.code.level != Level::O0 && !settings.pipeline.passes) {
    cutFormats(module, definers, settings, session);
    add(quickFunctions);
  }
  // Last, since what was added makes calls of its own, such as to `fwrite`.
  markOverridden(module, definers);
}

} // namespace brisk
