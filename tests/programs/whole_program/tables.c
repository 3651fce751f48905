/* Hot computations on one byte, and bit loops that are linear, against slow volatile twins. */
#include "../check.h"

static volatile unsigned char eight = 8;
static volatile unsigned hundred = 100;

static unsigned char bitCount(unsigned char bits) {
  unsigned char count = 0;
  for (; bits != 0; bits >>= 1)
    count += bits & 1;
  return count;
}

static int reciprocal(signed char value) { return value == 0 ? 0 : 10000 / value; }

#define CRC(name, count, mix)                                                                      \
  static unsigned name(unsigned crc) {                                                             \
    unsigned char bit;                                                                             \
    for (bit = 0; bit < (count); ++bit)                                                            \
      crc = crc & 0x8000 ? (crc << 1) mix 0x1021 : crc << 1;                                       \
    return crc;                                                                                    \
  }
CRC(linear, 8, ^)
CRC(slowLinear, eight, ^)
CRC(carrying, 8, +)
CRC(slowCarrying, eight, +)

int main(void) {
  unsigned value, total = 0, crc = hundred;
  for (value = 0; value < 256; ++value) {
    const signed char byte = value + eight;
    total += bitCount(byte);
    CHECK(reciprocal(byte) == (byte == 0 ? 0 : (int)(hundred * hundred) / byte));
    CHECK(linear(crc) == slowLinear(crc));
    CHECK(carrying(crc) == slowCarrying(crc));
    crc = crc * 5 + value;
  }
  CHECK(total == 1024);
  return 0;
}
