/// Every option, stated once: the parser and `--help` both read this table.
#pragma once

#include "driver/options/settings.h"

namespace brisk {

struct Option {
  /// With spaces between them. Empty in a row that only heads a section of the help.
  std::string_view names;
  /// What the help calls its value. Empty for none; in brackets for an optional, attached one.
  std::string_view value;
  /// Empty for one of cc65's rarer options, which the help only names.
  std::string_view help;
  /// Throws a `DriverError` when the value is bad.
  std::function<void(Settings&, const std::string& value)> apply;

  [[nodiscard]] bool needsValue() const { return !value.empty() && !value.starts_with('['); }
};

std::span<const Option> optionTable();

std::string helpText();

/// As `-O` takes it.
std::string_view spellingOf(Level level);

} // namespace brisk
