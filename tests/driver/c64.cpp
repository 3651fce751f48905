#include "tests/driver/c64.h"

#include <algorithm>

namespace brisk::test {

bool runOnC64(Core& core, std::string_view image, std::uint64_t cycleLimit) {
  constexpr std::uint16_t loadAddress = 0x0801, entry = 0x080D, kernal = 0xE000, basic = 0xA000;
  constexpr std::uint8_t rts = 0x60;
  std::copy(image.begin() + 2, image.end(), core.memory.begin() + loadAddress);
  std::fill(core.memory.begin() + kernal, core.memory.end(), rts);
  core.setWordAt(0x1FE, basic - 1);
  core.registers.s = 0xFD;
  core.registers.pc = entry;
  while (core.registers.pc != basic)
    if (core.cycles > cycleLimit || core.step() == nullptr)
      return false;
  return true;
}

} // namespace brisk::test
