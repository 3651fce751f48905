/* math.h: sums six functions over an interval. */
#include "../bench.h"

#include <math.h>

int main(void) {
  float step = 0.07f * bench_seed, sum = 0;
  int i;

  for (i = 1; i < 60; ++i) {
    float x = i * step;
    sum += sin(x) + cos(3 * x) + exp(-x) + log(x + 1) + atan(x) + sqrt(x);
  }
  return BENCH_VERDICT((int)sum, 0x00EB, 0x0123);
}
