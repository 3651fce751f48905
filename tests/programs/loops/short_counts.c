/* Loops whose count is known only at run time, at its least and greatest. */
#include "../check.h"

#define SCREEN ((unsigned char*)0xC000)

static volatile unsigned char counts[] = {0, 1, 2, 127, 128, 129, 200};
static unsigned char from[200], to[201];
static int keys[12];
static unsigned long ticks;

/* It may run backwards. */
static void add(unsigned char count) {
  unsigned char i;
  for (i = 0; i < count; i++)
    to[i] += from[i];
}

/* It may not: each iteration reads what the one before wrote. */
static void smear(unsigned char count) {
  unsigned char i;
  for (i = 0; i < count; i++)
    to[i + 1] = to[i] + 1;
}

/* The pointer's low byte is the index, and carries into the high one. */
static unsigned char* column(unsigned char* p, unsigned char rows, unsigned char tile) {
  for (; rows != 0; --rows, p += 40)
    *p = tile;
  return p;
}

/* The swap overwrites what it has yet to store elsewhere. */
static void bubble(unsigned char count) {
  unsigned char i;
  while (--count != 0)
    for (i = 0; i < count; i++)
      if (keys[i] > keys[i + 1]) {
        int larger = keys[i];
        keys[i] = keys[i + 1];
        keys[i + 1] = larger;
      }
}

/* `centre + 12` is worked out once, and may wrap. */
static unsigned char nearby(unsigned centre, unsigned char count) {
  unsigned char i, found = 0;
  for (i = 0; i < count; i++)
    found += centre - keys[i] + 12 < 24;
  return found;
}

/* `keys[i - 1]` is read through `i`. */
static void insert(int count, int at, int key) {
  int i;
  for (i = count; i > at; i--)
    keys[i] = keys[i - 1];
  keys[at] = key;
}

/* The offsets move to one side of each test, and the sum may carry. */
static unsigned char isClose(unsigned char a, unsigned char b) { return a - 4 <= b && b < a + 5; }

/* The way out wants the counter as it was before its step. */
static unsigned long waitFor(unsigned char tile) {
  for (;; ++ticks)
    if (SCREEN[(unsigned)ticks * 3 % 1000] == tile)
      return ticks;
}

int main(void) {
  unsigned char round, count;
  unsigned i;
  for (round = 0; round < sizeof counts; round++) {
    count = counts[round];
    for (i = 0; i < sizeof from; i++) {
      from[i] = i + 1;
      to[i] = 7;
    }
    add(count);
    for (i = 0; i < sizeof from; i++)
      CHECK(to[i] == (i < count ? i + 8 : 7));
    to[0] = 3;
    smear(count);
    CHECK(to[count] == count + 3);
  }

  for (i = 0; i < 1000; i++)
    SCREEN[i] = 0;
  CHECK(column(SCREEN + 39, counts[0], 1) == SCREEN + 39);
  CHECK(column(SCREEN + 39, counts[2] * 12, 2) == SCREEN + 999);
  for (i = 0; i < 1000; i++)
    CHECK(SCREEN[i] == (i % 40 == 39 && i < 999 ? 2 : 0));
  SCREEN[900] = 9;
  CHECK(waitFor(9) == 300);

  for (i = 0; i < 12; i++)
    keys[i] = (int)(i * 5 % 12) * 300 - 1200;
  bubble(counts[2] * 6);
  for (i = 0; i < 12; i++)
    CHECK(keys[i] == (int)i * 300 - 1200);
  CHECK(nearby(-counts[2], counts[2] * 6) == 1);
  CHECK(nearby(counts[1] * 12, counts[2] * 6) == 0);
  insert(counts[2] * 5 + 1, counts[0], 7);
  CHECK(keys[0] == 7 && keys[1] == -1200 && keys[11] == 1800);
  for (i = 0; i < 256; i++) {
    CHECK(isClose(counts[2], i) == (i <= 6));
    CHECK(isClose(counts[6] + 53, i) == (i >= 249));
  }
  return 0;
}
