/* A trampoline gets its number in tmp4 and the function in ptr4, with the arguments in place. */
#include "../check.h"
#include <stdarg.h>

static unsigned char bank, savedY;

static void trampoline(void) {
  asm("sty %v", savedY);
  asm("ldy tmp4");
  asm("sty %v", bank);
  asm("ldy %v", savedY);
  asm("jsr callptr4");
}

#pragma wrapped-call(push, trampoline, 3)
static long add(char a, long b);
#pragma wrapped-call(push, trampoline, 5)
static int second(int first, ...);
#pragma wrapped-call(pop)
#pragma wrapped-call(pop)

static long add(char a, long b) { return a + b; }

static int second(int first, ...) {
  va_list extras;
  va_start(extras, first);
  return va_arg(extras, int);
}

int main(void) {
  CHECK(add(1, 100000) == 100001 && bank == 3);
  CHECK(second(1, 2, 3) == 2 && bank == 5);
}
