/* Jumps into, out of and across statements. */
#include "../check.h"

static int interleaved(int count) {
  int total = 0;
  switch (count % 3) {
    do {
    case 0: total += 100;
    default: total += 10;
    case 1: total += 1;
    } while ((count -= 3) > 0);
  }
  return total;
}

static int wideCases(long value) {
  switch (value) {
  case -1: return 1;
  case 0xFFFF: return 2;
  case 0x10000: return 3;
  }
  return 0;
}

static int interpret(const char *program) {
  static const void *const operations[] = {&&stop, &&increment, &&twice};
  int value = 0;
next:
  goto *operations[*program++];
increment:
  ++value;
  goto next;
twice:
  value *= 2;
  goto *operations[*program++];
stop:
  return value;
}

int main(void) {
  int total = 0, i = 5;
  CHECK(interleaved(4) == 112 && interleaved(2) == 11);
  CHECK(wideCases(-1) == 1 && wideCases(65535) == 2 && wideCases(65536) == 3 && !wideCases(0));
  CHECK(interpret((char[]){1, 2, 1, 2, 2, 0}) == 12);
  goto inside;
  for (i = 0; i < 9; ++i) {
    switch (i) {
    case 6: continue;
    case 7: break;
    }
  inside:
    total += i;
  }
  CHECK(total == 20);
  if (total)
    if (!total)
      return 1;
    else
      total = 0;
  CHECK(total == 0);
}
