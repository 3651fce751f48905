/// What the functions of cc65's library do with their arguments. Any foreign function that is not
/// listed may do all that the memory rules allow.
#pragma once

#include "ir/function.h"

namespace brisk::facts {

/// What a function does with one argument. Characters are never the bytes of a pointer, whereas
/// raw bytes may be. The table spells a signature with these letters.
enum class Role : char {
  Other = '-',  ///< An integer, or a pointer that the library may keep.
  Size = 'n',   ///< Bounds the raw bytes touched through the other arguments.
  Stride = 'z', ///< The size of one element.
  ReadsText = 't',
  WritesText = 'T', ///< It may read the text too.
  ReadsBytes = 'b',
  WritesBytes = 'B',
  Fills = 'F', ///< Writes copies of the next argument.
  Clears = 'Z',
  CopiesTo = 'C', ///< Writes what the next argument points to.
  CopiesFrom = 'c',
  Sorts = 'S',
  Compares = 'e', ///< Hands it, or its elements, to the callback.
  Callback = 'k', ///< Calls it before returning.
  ExitHandler = 'x',
  Frees = 'R',
  EndPointer = 'E', ///< Stores there a pointer into the first argument.
  Prints = 'p',     ///< A printf format, with its arguments after it.
  Scans = 's',      ///< A scanf format, likewise.
};

enum class Returns : std::uint8_t {
  Other, ///< No pointer, or one to the library's own memory.
  First,
  Second,
  InsideFirst,
  ElementOfSecond,
  NewBlock,
};

enum class Behaviour : std::uint8_t {
  Pure,     ///< It touches nothing but what its arguments address, and returns.
  Stateful, ///< It also uses the library's own state or the outside world.
  Exits,
  SetsJump,
  Jumps,
};

struct LibraryFunction {
  std::string_view name;
  std::string_view roles;
  Behaviour behaviour = Behaviour::Pure;
  Returns result = Returns::Other;

  /// The first of the call's arguments that has the role, or null.
  [[nodiscard]] Value* argument(const Instruction& call, Role role) const;
  [[nodiscard]] Role roleOf(const Instruction& call, unsigned index) const;
};

/// Null unless it is listed.
const LibraryFunction* libraryFunctionNamed(std::string_view name);

/// Null unless the instruction is a direct call of a listed function that the module leaves to
/// the library.
const LibraryFunction* libraryCallee(const Instruction& call);

/// Whether the instruction calls `setjmp`, or foreign code that acts like it.
bool returnsTwice(const Instruction& instruction);
/// Whether any of its instructions does. It seldom has to walk them.
bool callsSetjmp(const Function& function);

} // namespace brisk::facts
