/// Writes the IR as text, which docs/ir.md describes. Printing what was parsed from printed text
/// gives the same text again.
#pragma once

#include "ir/module.h"
#include "ir/text/type_printer.h"

namespace brisk {

enum class Locations : std::uint8_t { Omit, Keep };

std::string printModule(const Module& module, Locations locations = Locations::Omit);
/// For people to read: it does not define the type names that it uses.
std::string printInstruction(const Instruction& instruction);

/// What the text calls the values and blocks of one function, for printouts that refer to it.
class LocalNames {
public:
  explicit LocalNames(const Function& function);

  /// Such as `%i`, `@table+2` or `7`.
  [[nodiscard]] std::string operator()(const Value* value) const;
  /// Such as `%loop`.
  [[nodiscard]] std::string operator()(const Block* block) const { return find(block); }

private:
  [[nodiscard]] std::string find(const void* local) const;

  std::unordered_map<const void*, std::string> names_;
};

} // namespace brisk
