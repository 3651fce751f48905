/* Recursion through another file may go deeper than the hardware stack, even when compiled apart. */
#include "../../check.h"

unsigned long odd(unsigned n, unsigned char salt);
volatile unsigned depth = 140;

unsigned long even(unsigned n, unsigned char salt) { return n ? odd(n - 1, salt + 1) * 3 + n : salt; }

int main(void) {
  unsigned n;
  unsigned long expected = 140;
  for (n = 1; n <= 140; ++n)
    expected = n & 1 ? expected ^ (n << 4) : expected * 3 + n;
  CHECK(even(depth, 0) == expected);
}
