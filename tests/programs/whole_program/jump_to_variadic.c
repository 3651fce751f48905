/* A variadic function and one with inline assembly set a jump at every depth, including those where
   the hardware stack is moved to make room. */
#include "../check.h"
#include <setjmp.h>

static jmp_buf handler;
static volatile unsigned char further = 20, usesAssembly;

static unsigned dive(unsigned char n) {
  if (n == 0)
    longjmp(handler, 1);
  return dive(n - 1) ^ n;
}

static unsigned variadic(unsigned char n, ...) {
  if (setjmp(handler) != 0)
    return 5;
  return dive(n);
}

static unsigned withAssembly(unsigned char n) {
  __asm__("nop");
  if (setjmp(handler) != 0)
    return 5;
  return dive(n);
}

static unsigned climb(unsigned char n) {
  if (n == 0)
    return usesAssembly ? withAssembly(further) : variadic(further, 1);
  return (climb(n - 1) ^ n) + 1;
}

int main(void) {
  unsigned expected = 5;
  for (unsigned char depth = 1; depth <= 150; ++depth) {
    expected = (expected ^ depth) + 1;
    for (usesAssembly = 0; usesAssembly < 2; ++usesAssembly)
      CHECK(climb(depth) == expected);
  }
}
