/* Recursion may go deeper than the hardware stack, which holds 128 return addresses. */
#include "../check.h"

static volatile unsigned depth = 300;

static unsigned mix(unsigned k) { return k ? (mix(k - 1) * 3) ^ k : 1; }

static unsigned long odd(unsigned k);
static unsigned long even(unsigned k) { return k ? odd(k - 1) * 2 + (unsigned char)k : 7; }
static unsigned long odd(unsigned k) { return k ? even(k - 1) ^ 0x10203 : 9; }

static unsigned char (*volatile again)(void);
static unsigned left;
static unsigned char indirect(void) { return left-- ? again() * 5 + 1 : 0; }

int main(void) {
  unsigned k, mixed = 1;
  unsigned long alternated = 7;
  unsigned char counted = 0;
  for (k = 1; k <= 300; ++k) {
    mixed = (mixed * 3) ^ k;
    alternated = k & 1 ? alternated ^ 0x10203 : alternated * 2 + (unsigned char)k;
    counted = counted * 5 + 1;
  }
  CHECK(mix(depth) == mixed);
  CHECK(even(depth) == alternated);
  again = indirect;
  left = depth;
  CHECK(again() == counted);
}
