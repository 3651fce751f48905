/* Loops that are replaced by formulas, at bounds where the products overflow. */
#include "../check.h"

static volatile unsigned zero;

static unsigned sum_below(unsigned n) {
  unsigned i, sum = 0;
  for (i = 0; i < n; ++i)
    sum += i;
  return sum;
}

static unsigned long long_sum_to(unsigned n) {
  unsigned long sum = 0;
  unsigned i;
  for (i = 1; i <= n; ++i)
    sum += i;
  return sum;
}

static unsigned long squares_below(unsigned n) {
  unsigned long sum = 0;
  unsigned i;
  for (i = 0; i < n; ++i)
    sum += (unsigned long)i * i;
  return sum;
}

static unsigned cubes_below(unsigned n) {
  unsigned i, sum = 0;
  for (i = 0; i < n; ++i)
    sum += i * i * i;
  return sum;
}

static unsigned steps_of_seven(unsigned char from, unsigned char to) {
  unsigned steps = 0;
  for (; from != to; from += 7)
    ++steps;
  return steps;
}

int main(void) {
  CHECK(sum_below(zero) == 0);
  CHECK(sum_below(zero + 600) == 48628u);
  CHECK(sum_below(zero + 60000u) == 23760u);
  CHECK(long_sum_to(zero) == 0);
  CHECK(long_sum_to(zero + 60000u) == 1800030000ul);
  CHECK(squares_below(zero + 1) == 0);
  CHECK(squares_below(zero + 600) == 71820100ul);
  CHECK(squares_below(zero + 60000u) == 1663227152ul);
  CHECK(cubes_below(zero + 1000) == 44944u);
  CHECK(steps_of_seven(zero + 3, zero + 2) == 73);
  return 0;
}
