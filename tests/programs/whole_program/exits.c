/* Stores that only a longjmp or an exit handler can see. */
#include "../check.h"

#include <setjmp.h>
#include <stdlib.h>

static volatile unsigned char one = 1;
static jmp_buf target;
static unsigned char stage, verdict = 100;

static void mayJump(void) {
  if (one)
    longjmp(target, 1);
}

static void lastWord(void) {
  if (verdict != 7)
    abort();
}

static void mayExit(void) {
  if (one)
    exit(0);
}

int main(void) {
  stage = 1;
  if (setjmp(target) == 0) {
    stage = 2;
    mayJump();
    stage = 3;
    return __LINE__;
  }
  CHECK(stage == 2);

  atexit(lastWord);
  verdict = 7;
  mayExit();
  verdict = 8;
  return __LINE__;
}
