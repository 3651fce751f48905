/// The processors that `--cpu` names.
#pragma once

#include <string>
#include <string_view>

namespace brisk {

struct Processor {
  std::string_view name;
  unsigned bit;             ///< The value of its `__CPU_ISET_name__`.
  std::string_view extends; ///< The processors whose instructions it has, the 6502 aside.

  /// Whether it has all the instructions of the processor with that name.
  [[nodiscard]] bool runs(std::string_view other) const;
  /// The definitions of `__CPU__` and its kin, which cc65's git head has.
  [[nodiscard]] std::string macros() const;
};

/// In either case. Throws a `DriverError` when there is none of that name.
const Processor& findProcessor(std::string_view name);

} // namespace brisk
