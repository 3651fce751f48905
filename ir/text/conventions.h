/// What the printer and the parser must agree on: the words for flags and traits, and the types
/// that the text leaves out.
#pragma once

#include "ir/module.h"

#include <array>

namespace brisk {

/// Raise it whenever text written earlier would be read differently.
inline constexpr unsigned irFormatVersion = 1;

template <class T>
struct Word {
  T meaning;
  std::string_view text;
};

inline constexpr auto flagWords = std::to_array<Word<Flag>>({
    {Flag::Volatile, "volatile"},
    {Flag::Private, "private"},
    {Flag::Increment, "increment"},
    {Flag::Inside, "inside"},
    {Flag::Delay, "delay"},
    {Flag::OnStack, "onstack"},
    {Flag::ReturnsTwice, "returnstwice"},
});

inline constexpr auto traitWords = std::to_array<Word<Trait>>({
    {Trait::NoReturn, "noreturn"},
    {Trait::SignedResult, "signedresult"},
    {Trait::InlineHint, "inlinehint"},
    {Trait::Unprototyped, "unprototyped"},
    {Trait::Runtime, "runtime"},
    {Trait::Assembly, "hasassembly"},
    {Trait::ReturnsTwice, "returnstwice"},
    {Trait::Overridden, "overridden"},
});

inline constexpr auto variableWords = std::to_array<Word<bool Variable::*>>({
    {&Variable::isVolatile, "volatile"},
});

/// These are followed by a string, and left out when it is empty.
inline constexpr auto functionStrings = std::to_array<Word<std::string Function::*>>({
    {&Function::segment, "segment"},
    {&Function::assembly, "assembly"},
});

inline constexpr auto variableStrings = std::to_array<Word<std::string Variable::*>>({
    {&Variable::segment, "segment"},
    {&Variable::typeTree, "holds"},
});

inline constexpr auto addressPartWords = std::to_array<Word<AddressPart>>({
    {AddressPart::Low, "low"},
    {AddressPart::High, "high"},
});

/// The type of a number written bare as operand `index`, given the operands before it. May be null.
Type usualOperandType(const Instruction& instruction, unsigned index, TypeGraph& types);
/// The result type unless the text says `to` another. Null if the operands do not give one.
Type usualResultType(const Instruction& instruction, TypeGraph& types);
/// The function type of a call that is written with only its result type.
Type usualCallType(const Instruction& call, Type result, TypeGraph& types);
/// The type of the numbers in a variable's initialiser. Null if it can only be written as a string.
Type initialiserUnit(Type variableType);

} // namespace brisk
