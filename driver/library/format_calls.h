/// Cuts calls of printf and its kin into calls of the steps in formats.c. The program then
/// holds only the conversions that it uses, and reads no format as it runs.
#pragma once

#include "frontend/options.h"
#include "ir/module.h"

#include <functional>

namespace brisk {

/// The text that a pointer surely leads to, with its final zero.
std::optional<std::vector<std::uint8_t>> constantString(const Value* pointer);

class FormatCalls {
public:
  /// Finds none unless it can cut them all, since one that stays would bring in cc65's printf too.
  FormatCalls(Module& module, const CharacterMap& characters,
              const std::function<bool(const Global&)>& mayReplace);

  [[nodiscard]] bool isEmpty() const { return calls_.empty(); }
  /// Makes the calls use the library's functions, which the module must then adopt.
  void cut(Module& library);

  struct Step {
    std::string name;
    std::vector<Value*> arguments;
  };

private:
  struct Call {
    Instruction* original;
    std::vector<std::uint8_t> pieces;
    std::vector<Step> steps; ///< The first has yet to be given the pieces.
  };

  std::vector<Call> calls_;
};

} // namespace brisk
