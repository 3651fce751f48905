/* Fills, copies and string routines, often enough to be written in line. */
#include "../check.h"

#include <string.h>

static volatile unsigned char one = 1;
static unsigned char from[1001], to[1002];
static int grid[20][30];
static char text[400], copy[400];

static int check_blocks(unsigned char seed) {
  int i, j;
  for (i = 0; i < 1001; ++i)
    from[i] = i + seed;
  to[1001] = 99;
  for (i = 0; i < 1001; ++i)
    to[i] = from[i];
  CHECK(to[0] == seed && to[1000] == (unsigned char)(1000 + seed) && to[1001] == 99);
  CHECK(memcmp(to, from, 1001) == 0);

  for (i = 1; i < 19; ++i)
    for (j = 0; j < 30; ++j)
      grid[i][j] = -1;
  CHECK(grid[0][28 + one] == 0 && grid[one][0] == -1 && grid[18][28 + one] == -1);
  CHECK(grid[18 + one][0] == 0);

  /* An overlapping loop spreads its first byte, and is no copy. */
  for (i = 0; i < 500; ++i)
    to[i + 1] = to[i];
  CHECK(to[500] == seed && to[501] == from[501]);

  memcpy(to, from, 1001);
  memmove(to + 5, to, 300);
  CHECK(to[4] == from[4] && to[5] == from[0] && to[304] == from[299] && to[305] == from[305]);
  memmove(to, to + 5, 300);
  CHECK(memcmp(to, from, 300) == 0);
  return 0;
}

static int check_text(unsigned length) {
  memset(text, 'a', length);
  text[length] = 0;
  CHECK(strlen(text) == length);
  CHECK(strcpy(copy, text) == copy && strcmp(copy, text) == 0);
  CHECK(strchr(text, 'b') == 0 && strchr(text, 0) == text + length);
  strcpy(copy + length, "b");
  CHECK(strcmp(copy, text) > 0 && strcmp(text, copy) < 0);
  CHECK(strchr(copy, 'b') == copy + length);
  return 0;
}

int main(void) {
  unsigned round;
  CHECK(strlen("brisk" + 1) == 4);
  for (round = 0; round < 3; ++round)
    CHECK(check_blocks(round + one) == 0);
  for (round = 0; round < 390; round += 17 - one)
    CHECK(check_text(round) == 0);
  return 0;
}
