/* sprintf with integers and strings: the lines of a status screen. */
#include "../bench.h"

#include <stdio.h>

static const char* const items[] = {"sword", "shield", "potion of healing", "key"};
static char line[80];

int main(void) {
  long gold = bench_seed;
  unsigned sum = 0;
  int i;

  for (i = 0; i < 100; ++i) {
    gold = (gold * 3 + i) & 0xFFFFF;
    sprintf(line, "score %05u lives %2d", (unsigned)gold, i & 7);
    sum += line[7] + line[19];
    sprintf(line, "%-20s %8ld %04X", items[i & 3], gold, (unsigned)gold);
    sum += line[26] + line[31];
  }
  return BENCH_VERDICT(sum, 0x52C3, 0x53D5);
}
