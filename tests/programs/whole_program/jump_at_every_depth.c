/* Each level of a deep recursion sets a jump, and is jumped to from deeper still. */
#include "../check.h"
#include <setjmp.h>

static jmp_buf handler;
volatile unsigned char depth = 150, further = 40;

static unsigned dive(unsigned char n) {
  if (n == 0)
    longjmp(handler, 1);
  return dive(n - 1) ^ n;
}

static unsigned climb(unsigned char n) {
  if (n == 0)
    return 0;
  if (setjmp(handler) == 0)
    return dive(further);
  return climb(n - 1) * 3 + n;
}

int main(void) {
  unsigned expected = 0;
  for (unsigned char n = 1; n <= 150; ++n)
    expected = expected * 3 + n;
  CHECK(climb(depth) == expected);
}
