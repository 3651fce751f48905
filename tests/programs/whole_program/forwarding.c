/* Loads and stores that look redundant, and are not. */
#include "../check.h"

#include <string.h>

static volatile unsigned char zero = 0, three = 3;
static unsigned char bytes[260], other[8];
static unsigned words[4];

static unsigned char overlapping(unsigned char *a, unsigned char *b) {
  *a = 1;
  *b = 2;
  return *a;
}

/* Each iteration reads what the one before it wrote, one place higher. */
static unsigned char chain(unsigned char n) {
  unsigned char local[8], seen = 0;
  local[n + 1] = 1;
  do {
    seen += local[(unsigned char)(n + 1)];
    if (zero)
      break;
    local[n] = seen;
  } while (n-- != 0);
  return seen;
}

static unsigned char swapping(unsigned char rounds) {
  unsigned char *from = bytes, *to = other, *swap;
  *from = 1;
  while (rounds--) {
    *to = *from + 1;
    *from = 0;
    swap = from, from = to, to = swap;
  }
  return *from;
}

int main(void) {
  unsigned char index = 255 - zero;
  CHECK(overlapping(other, other + zero) == 2);
  CHECK(overlapping(other, bytes) == 1);

  bytes[0] = 1;
  bytes[(unsigned char)(index + 1)] = 2;
  CHECK(bytes[0] == 2);

  words[1] = 0x1234;
  ((unsigned char *)words)[three] = 0x56;
  CHECK(words[1] == 0x5634);

  words[2] = 0xFFFF;
  memset(words, 0, 5 + zero);
  CHECK(words[2] == 0xFF00);

  CHECK(chain(three) == 8);
  CHECK(swapping(three) == 4);
  return 0;
}
