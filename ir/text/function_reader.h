/// Turns the syntax of a function's body into instructions.
#pragma once

#include "ir/module.h"
#include "ir/text/syntax.h"

#include <fmt/core.h>

#include <algorithm>

namespace brisk::irtext {

/// Makes an instruction for each statement, in order, located at its opcode.
void readBody(Function& function, const Symbol& symbol);

/// An operand that is not local. A bare number takes the type `usual`.
Value* readConstant(const Operand& operand, Type usual, const Module& module);

/// The meaning of `word` in one of the tables of ir/text/conventions.h.
auto meaningOf(const Name& word, const auto& table) {
  const auto found =
      std::ranges::find_if(table, [&](const auto& entry) { return entry.text == word.text; });
  if (found == table.end())
    throw Error{word.where, fmt::format("'{}' has no meaning here", word.text)};
  return found->meaning;
}

} // namespace brisk::irtext
