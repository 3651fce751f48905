/* Promotions, conversions and the order of evaluation, both folded and at run time. */
#include "../check.h"
#include <stdbool.h>

static volatile unsigned char byte = 200;
static volatile signed char negative = -3;
static volatile float half = 0.5f;
static int shared, calls;

static int change(void) {
  shared = 10;
  return ++calls;
}

int main(void) {
  long values[] = {1, 2, 3}, *cursor = values;
  unsigned char small = 250;
  bool truth = byte << 8;

  CHECK(byte - 201 < 0 && (unsigned char)200 - 201 < 0 && ~byte == -201);
  CHECK(negative / 2 == -1 && negative % 2 == -1 && negative >> 1 == -2);
  CHECK(negative > 1U && negative < 1L && -1L < 1U && -1 > 1UL);
  CHECK(sizeof 32767 == 2 && sizeof 32768 == 4 && sizeof 0x8000 == 2 && sizeof 2147483648 == 8);
  CHECK(sizeof(byte ? small : small) == 2 && sizeof(byte << 1L) == 2 && 0b101 == 5);
  CHECK((byte * 0x100000000LL >> 33) == 100 && (unsigned long)negative == 0xFFFFFFFD);
  CHECK(truth == 1 && (bool)half == 1 && (bool)cursor == 1 && --truth == 0 && --truth == 1);
  CHECK((small += 10) == 4 && (small /= negative) == 255 && (small *= half) == 127);
  CHECK(-half < 0 && half >= 0.5 && !(half > 0.5) && (int)(negative * half) == -1 && !-0.0);
  CHECK(*cursor++ == 1 && *(cursor += 1) == 3 && cursor[negative + 1] == 1 && values - cursor == -2);

  shared += change(); /* The call cannot come between the read and the write. */
  CHECK(shared == 11);
  CHECK((!byte && change()) == 0 && (byte || change()) == 1 && (byte ? 5 : change()) == 5);
  CHECK(sizeof change() == 2 && (change(), calls) == 2);
}
