/* longjmp out of recursion, loops and the library leaves memory and the jumper's locals right. */
#include "../check.h"
#include <setjmp.h>
#include <stdlib.h>

static volatile unsigned char one = 1;
static jmp_buf *handler;
static int total;
static unsigned char cells[20], at;

/* Each level catches what it throws itself, once the deeper ones have returned. */
static int nest(int depth) {
  jmp_buf own, *outer = handler;
  int kept = depth * 5 + one;
  handler = &own;
  if (setjmp(own) == 0) {
    if (depth != 0)
      total += nest(depth - 1);
    longjmp(*handler, 1);
  }
  handler = outer;
  return kept;
}

static void stopAtSeven(void) {
  if (at == one * 7)
    longjmp(*handler, 1);
}

static int giveUp(const void *a, const void *b) {
  if (++at == 5)
    longjmp(*handler, 2);
  return *(const unsigned char *)a - *(const unsigned char *)b;
}

int main(void) {
  static jmp_buf start;
  long kept = one * 100000L;
  handler = &start;
  CHECK(nest(one * 3) == 16 && total == 1 + 6 + 11);
  switch (setjmp(start)) {
  case 0:
    for (at = 0; at < sizeof cells; ++at) {
      cells[at] = 9;
      stopAtSeven();
    }
    return 1;
  case 1:
    CHECK(at == 7 && cells[7] == 9 && cells[8] == 0);
    at = 0;
    qsort(cells, sizeof cells, 1, giveUp);
    return 2;
  default: CHECK(at == 5 && kept == 100000);
  }
}
