/// Who defines a function that a module only declares.
///
/// A project may define any of the library's names itself, in assembly, in a library of its own or
/// in a file that is compiled apart. So a name stands for cc65's function only when the link shows
/// that it comes from cc65's own library.
#pragma once

#include "driver/link/resolution.h"

#include <map>

namespace brisk {

enum class Origin : std::uint8_t {
  Unknown, ///< The file is compiled apart.
  Nothing,
  Stock,
  /// cc65's, but it builds on something that the user defines, such as `vfprintf` or `_ctype`.
  AdaptedStock,
  UsersLibrary,
  UsersObject,
};

/// What the rest of the link exports: nothing, for a file that is compiled apart.
class Definers {
public:
  /// The contributions must outlive it.
  explicit Definers(const ForeignCode& foreign);

  [[nodiscard]] bool isEmpty() const { return bySymbol_.empty(); }
  /// Null if there is none.
  [[nodiscard]] const Contribution* of(std::string_view symbol) const;

private:
  std::map<std::string_view, const Contribution*> bySymbol_;
};

Origin originOf(const Global& declaration, const Definers& definers);

/// Gives `Trait::Overridden` to the library's names that may be the user's, so that no pass
/// assumes what they do.
void markOverridden(Module& module, const Definers& definers);

} // namespace brisk
