/* Multiplies and divides longs: turns a point with 12 bits of fraction, and projects it. */
#include "../bench.h"

static long multiply(long a, long b) { return a * b >> 12; }
static long divide(long a, long b) { return a * 4096 / b; }

int main(void) {
  long x = 4096L * bench_seed, y = 0, sum = 0;
  unsigned i;

  for (i = 0; i < 300; ++i) {
    x -= multiply(y, 300);
    y += multiply(x, 300);
    sum += divide(x, y + 12000) + x * y / 1000;
  }
  return BENCH_VERDICT(sum, 0x6318, 0x7169);
}
