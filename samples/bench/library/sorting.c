/* qsort: orders a table of scores, four times over. */
#include "../bench.h"

#include <stdlib.h>

static int scores[100];

static int by_value(const void* left, const void* right) { return *(const int*)left - *(const int*)right; }

int main(void) {
  unsigned random = bench_seed, sum = 0;
  unsigned char round, i;

  for (round = 0; round < 4; ++round) {
    for (i = 0; i < 100; ++i) {
      random = random * 5 + 17;
      scores[i] = random >> 4;
    }
    qsort(scores, 100, sizeof *scores, by_value);
    sum += scores[25] + scores[50];
  }
  return BENCH_VERDICT(sum, 0x3391, 0x30F8);
}
