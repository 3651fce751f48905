/* Accesses go through a global pointer where it lies, and must see its value at the right time. */
#include "../check.h"

static unsigned char text[600];
static unsigned char *cursor, *mark;
static volatile unsigned char zero;

static unsigned char next(void) { return *cursor++; }
static void put(unsigned char value) { *cursor++ = value; }
static void skip(void) { cursor += 3 + zero; }

static unsigned char around(void) {
  unsigned char *before = cursor;
  cursor = mark;
  mark = before;
  return before[1] - cursor[1];
}

static unsigned char acrossCall(void) {
  unsigned char *before = cursor;
  skip();
  return *before + *cursor;
}

int main(void) {
  unsigned i, sum = 0;
  cursor = text + zero;
  for (i = 0; i < 600; ++i)
    put(i * 7);
  cursor = text + zero;
  mark = text + 250 + zero;
  for (i = 0; i < 290; ++i)
    sum += next() == (unsigned char)(i * 7);
  CHECK(sum == 290 && next() == (unsigned char)(290 * 7));
  CHECK(around() == (unsigned char)(41 * 7) && around() == (unsigned char)(-41 * 7));
  CHECK(acrossCall() == (unsigned char)(585 * 7) && acrossCall() == (unsigned char)(591 * 7));
  put(cursor[-1]);
  CHECK(text[297] == text[296] && cursor == text + 298);
}
