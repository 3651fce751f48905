/* sprintf with floats: a table of growth. */
#include "../bench.h"

#include <stdio.h>

static char line[80];

int main(void) {
  float amount = bench_seed * 0.37f;
  unsigned sum = 0;
  int year;

  for (year = 0; year < 50; ++year) {
    amount = amount * 1.21f + 0.013f;
    sprintf(line, "%2d: %f %8.2f", year, amount, -amount);
    sum += line[4] + line[6];
  }
  return BENCH_VERDICT(sum, 0x13E4, 0x13F0);
}
