/* A row's number is bounded by its array, though the column may leave the row. */
#include "../check.h"

static unsigned char map[30][40];
static volatile int rows[] = {0, 29, 30, 2, 28}, columns[] = {1199, 39, -1, -80, -41};

/* The rows above and below are looked up before the loop, even where there is none. */
static unsigned beside(unsigned char y) {
  unsigned sum = 0;
  unsigned char x;
  for (x = 0; map[y][x] % 16 != 15; x++) {
    if (y > 0 && x != 3)
      sum += map[y - 1][x];
    if (y < 29 && x != 3)
      sum += map[y + 1][x];
  }
  return sum;
}

int main(void) {
  unsigned i, round;
  for (i = 0; i < sizeof map; i++)
    map[0][i] = i % 251;
  for (round = 0; round < 200; round++)
    for (i = 0; i < 5; i++) {
      int y = rows[i], x = columns[i];
      CHECK(map[y][x] == (y * 40 + x) % 251);
      CHECK(beside(rows[i % 2]) == (i % 2 ? 351 : 662));
    }
  return 0;
}
