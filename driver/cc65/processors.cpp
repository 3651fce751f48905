#include "driver/cc65/processors.h"

#include "driver/error.h"
#include "driver/words.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace brisk {
namespace {

constexpr Processor processors[] = {
    {"6502", 0x2},
    {"6502X", 0x4},
    {"6502DTV", 0x8},
    {"65SC02", 0x10},
    {"65C02", 0x20, "65SC02"},
    {"65816", 0x40, "65SC02"},
    {"HUC6280", 0x100, "65SC02 65C02"},
    {"W65C02", 0x1000, "65SC02 65C02"},
    // These lack the 65SC02's `stz` and `(zp)`: their own involve a Z register.
    {"65CE02", 0x2000, "65C02"},
    {"4510", 0x400, "65C02 65CE02"},
    {"45GS02", 0x800, "65C02 65CE02 4510"},
};

} // namespace

bool Processor::runs(std::string_view other) const {
  return other == "6502" || other == name || std::ranges::contains(split(extends, " "), other);
}

std::string Processor::macros() const {
  std::string text;
  unsigned sets = 0;
  for (const Processor& other : processors) {
    text += fmt::format("#define __CPU_ISET_{}__ {}\n", other.name, other.bit);
    sets |= runs(other.name) ? other.bit : 0;
  }
  return text + fmt::format("#define __CPU__ {}\n#define __CPU_{}__ 1\n", sets, name);
}

const Processor& findProcessor(std::string_view name) {
  const auto* found = std::ranges::find(processors, lowered(name),
                                        [](const Processor& each) { return lowered(each.name); });
  if (found == std::end(processors))
    throw DriverError("'{}' is not one of: {}", name,
                      fmt::join(processors | std::views::transform(&Processor::name), ", "));
  return *found;
}

} // namespace brisk
