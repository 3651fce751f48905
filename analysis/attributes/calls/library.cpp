#include "analysis/attributes/calls/library.h"

#include "ir/module.h"

#include <algorithm>
#include <array>

namespace brisk::facts {

namespace {

using enum Behaviour;
using enum Returns;

/// In order of name. cc65's git head gives some of them a further underscore.
constexpr auto library = std::to_array<LibraryFunction>({
    {"__afailed", "t-", Exits},
    {"__bzero", "Zn", Pure, First},
    {"__setjmp", "T", SetsJump},
    {"_afailed", "t-", Exits},
    {"_bzero", "Zn", Pure, First},
    {"_setjmp", "T", SetsJump},
    {"abort", "", Exits},
    {"abs", "-"},
    {"atexit", "x", Stateful},
    {"atoi", "t"},
    {"atol", "t"},
    {"bgcolor", "-", Stateful},
    {"bordercolor", "-", Stateful},
    {"bsearch", "ee-zk", Pure, ElementOfSecond},
    {"bzero", "Zn"},
    {"calloc", "--", Stateful, NewBlock},
    {"cgetc", "", Stateful},
    {"clearerr", "-", Stateful},
    {"clock", "", Stateful},
    {"close", "-", Stateful},
    {"clrscr", "", Stateful},
    {"cprintf", "p", Stateful},
    {"cputc", "-", Stateful},
    {"cputcxy", "---", Stateful},
    {"cputs", "t", Stateful},
    {"cputsxy", "--t", Stateful},
    {"cscanf", "s", Stateful},
    {"cursor", "-", Stateful},
    {"div", "--"},
    {"exit", "-", Exits},
    {"fclose", "-", Stateful},
    {"feof", "-", Stateful},
    {"ferror", "-", Stateful},
    {"fflush", "-", Stateful},
    {"fgetc", "-", Stateful},
    {"fgets", "T--", Stateful, First},
    {"fopen", "tt", Stateful},
    {"fprintf", "-p", Stateful},
    {"fputc", "--", Stateful},
    {"fputs", "t-", Stateful},
    {"fread", "B---", Stateful},
    {"free", "R", Stateful},
    {"fscanf", "-s", Stateful},
    {"fseek", "---", Stateful},
    {"ftell", "-", Stateful},
    {"fwrite", "b---", Stateful},
    {"getchar", "", Stateful},
    {"getenv", "t", Stateful},
    {"gets", "T", Stateful, First},
    {"gotox", "-", Stateful},
    {"gotoxy", "--", Stateful},
    {"gotoy", "-", Stateful},
    {"isalnum", "-"},
    {"isalpha", "-"},
    {"isascii", "-"},
    {"isblank", "-"},
    {"iscntrl", "-"},
    {"isdigit", "-"},
    {"isgraph", "-"},
    {"islower", "-"},
    {"isprint", "-"},
    {"ispunct", "-"},
    {"isspace", "-"},
    {"isupper", "-"},
    {"isxdigit", "-"},
    {"itoa", "-T-", Pure, Second},
    {"kbhit", "", Stateful},
    {"labs", "-"},
    {"longjmp", "t-", Jumps},
    {"lseek", "---", Stateful},
    {"ltoa", "-T-", Pure, Second},
    {"malloc", "-", Stateful, NewBlock},
    {"memchr", "b-n", Pure, InsideFirst},
    {"memcmp", "bbn"},
    {"memcpy", "Ccn", Pure, First},
    {"memmove", "Ccn", Pure, First},
    {"memset", "F-n", Pure, First},
    {"perror", "t", Stateful},
    {"printf", "p", Stateful},
    {"putchar", "-", Stateful},
    {"puts", "t", Stateful},
    {"qsort", "S-zk"},
    {"rand", "", Stateful},
    {"read", "-Bn", Stateful},
    {"realloc", "R-", Stateful, NewBlock},
    {"remove", "t", Stateful},
    {"rename", "tt", Stateful},
    {"revers", "-", Stateful},
    {"rewind", "-", Stateful},
    {"scanf", "s", Stateful},
    {"screensize", "TT", Stateful},
    {"setjmp", "T", SetsJump},
    {"snprintf", "T-p", Stateful},
    {"sprintf", "Tp", Stateful},
    {"srand", "-", Stateful},
    {"sscanf", "ts", Stateful},
    {"strcasecmp", "tt"},
    {"strcat", "Tt", Pure, First},
    {"strchr", "t-", Pure, InsideFirst},
    {"strcmp", "tt"},
    {"strcoll", "tt"},
    {"strcpy", "Tt", Pure, First},
    {"strcspn", "tt"},
    {"strdup", "t", Stateful, NewBlock},
    {"stricmp", "tt"},
    {"strlen", "t"},
    {"strlower", "T", Pure, First},
    {"strlwr", "T", Pure, First},
    {"strncasecmp", "tt-"},
    {"strncat", "Tt-", Pure, First},
    {"strncmp", "tt-"},
    {"strncpy", "Tt-", Pure, First},
    {"strnicmp", "tt-"},
    {"strpbrk", "tt", Pure, InsideFirst},
    {"strrchr", "t-", Pure, InsideFirst},
    {"strspn", "tt"},
    {"strstr", "tt", Pure, InsideFirst},
    {"strtol", "tE-", Stateful},
    {"strtoul", "tE-", Stateful},
    {"strupper", "T", Pure, First},
    {"strupr", "T", Pure, First},
    {"strxfrm", "Tt-"},
    {"textcolor", "-", Stateful},
    {"time", "T", Stateful},
    {"tolower", "-"},
    {"toupper", "-"},
    {"ultoa", "-T-", Pure, Second},
    {"ungetc", "--", Stateful},
    {"unlink", "t", Stateful},
    {"utoa", "-T-", Pure, Second},
    {"vcprintf", "t-", Stateful},
    {"vfprintf", "-t-", Stateful},
    {"vprintf", "t-", Stateful},
    {"vsnprintf", "T-t-", Stateful},
    {"vsprintf", "Tt-", Stateful},
    {"wherex", "", Stateful},
    {"wherey", "", Stateful},
    {"write", "-bn", Stateful},
});
static_assert(std::ranges::is_sorted(library, {}, &LibraryFunction::name));

/// The conversion letter that takes each further argument, where the format is a constant.
std::optional<std::string> conversionsOf(const Value* format) {
  const std::optional<GlobalOffset> address = asGlobalOffset(format);
  const auto* text = address ? address->global->as<Variable>() : nullptr;
  if (text == nullptr || !text->isReadOnly() || !text->isDefined() || address->offset < 0)
    return std::nullopt;
  // A letter that is missing here counts as a conversion, which is safe: it takes the same
  // argument.
  constexpr std::string_view modifiers = "-+ #.0123456789hljztL";
  std::string conversions;
  bool isInside = false;
  for (std::size_t offset = address->offset; text->byteAt(offset) != 0; ++offset) {
    // Commodore machines keep their lower case where ASCII has its capitals.
    const char letter = text->byteAt(offset) == 'S' ? 's' : static_cast<char>(text->byteAt(offset));
    if (letter == '%') {
      isInside = !isInside;
    } else if (isInside && !modifiers.contains(letter)) {
      conversions += letter;
      isInside = letter == '*';
    }
  }
  return conversions;
}

bool takesFormat(const LibraryFunction& function) {
  return function.roles.ends_with(static_cast<char>(Role::Prints)) ||
         function.roles.ends_with(static_cast<char>(Role::Scans));
}

} // namespace

Value* LibraryFunction::argument(const Instruction& call, Role role) const {
  const std::size_t index = roles.find(static_cast<char>(role));
  return index == std::string_view::npos ? nullptr : call.arguments()[index];
}

Role LibraryFunction::roleOf(const Instruction& call, unsigned index) const {
  if (index < roles.size())
    return static_cast<Role>(roles[index]);
  if (argument(call, Role::Scans) != nullptr)
    return Role::WritesText;
  // Printing a pointer as anything but a string turns it into an integer.
  const std::optional<std::string> conversions = conversionsOf(argument(call, Role::Prints));
  const std::size_t extra = index - roles.size();
  const bool isString = conversions && extra < conversions->size() && (*conversions)[extra] == 's';
  return isString ? Role::ReadsText : Role::Other;
}

const LibraryFunction* libraryFunctionNamed(std::string_view name) {
  const auto* found = std::ranges::lower_bound(library, name, {}, &LibraryFunction::name);
  return found != library.end() && found->name == name ? found : nullptr;
}

const LibraryFunction* libraryCallee(const Instruction& call) {
  const auto* callee = call.op() == Op::Call ? call.callee()->as<Function>() : nullptr;
  if (callee == nullptr || callee->isDefined() || callee->has(Trait::Runtime) ||
      callee->has(Trait::Overridden))
    return nullptr;
  const LibraryFunction* found = libraryFunctionNamed(callee->name());
  if (found == nullptr)
    return nullptr;
  const std::size_t given = call.arguments().size();
  const bool fits =
      takesFormat(*found) ? given >= found->roles.size() : given == found->roles.size();
  return fits ? found : nullptr;
}

bool returnsTwice(const Instruction& instruction) {
  const LibraryFunction* known = libraryCallee(instruction);
  return known != nullptr ? known->behaviour == SetsJump : instruction.has(Flag::ReturnsTwice);
}

bool callsSetjmp(const Function& function) {
  if (function.has(Trait::ReturnsTwice))
    return true;
  const auto isHere = [&](Use use) {
    const auto* user = use.user->as<Instruction>();
    return user != nullptr && &user->function() == &function;
  };
  return std::ranges::any_of(library, [&](const LibraryFunction& known) {
    const Global* routine =
        known.behaviour == SetsJump ? function.module().find(known.name) : nullptr;
    return routine != nullptr && std::ranges::any_of(routine->uses(), isHere);
  });
}

} // namespace brisk::facts
