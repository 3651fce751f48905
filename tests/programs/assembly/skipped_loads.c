/* A register keeps its value past a load that a branch skips, and back to an earlier run. */
#include "../check.h"

static unsigned char flag, seen, count;
static volatile unsigned char given = 7;

static void skipsLoad(void) {
  __A__ = given;
  if (given)
    count = given * 3;
  asm("ldx %v", flag);
  asm("beq %g", skip);
  asm("lda #1");
skip:
  asm("sta %v", seen);
}

static void jumpsBack(void) {
  goto start;
finish:
  asm("stx %v", seen);
  return;
start:
  asm("ldx #3");
  count = given * 100 / given;
  goto finish;
}

int main(void) {
  skipsLoad();
  CHECK(seen == 7);
  jumpsBack();
  CHECK(seen == 3);
}
