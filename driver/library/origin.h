/// Who defines a function that a module only declares.
///
/// A project may define any of the library's names itself, in assembly, in a library of its own or
/// in a file that is compiled apart. So a name stands for cc65's function only when the link shows
/// that it comes from cc65's own library.
#pragma once

#include "driver/link/resolution.h"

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

/// `foreign` is the rest of the link: none, for a file that is compiled apart.
Origin originOf(const Global& declaration, const ForeignCode& foreign);

/// Gives `Trait::Overridden` to the library's names that may be the user's, so that no pass
/// assumes what they do.
void markOverridden(Module& module, const ForeignCode& foreign);

} // namespace brisk
