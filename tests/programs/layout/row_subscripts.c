/* A row's number is bounded by its array, though the column may leave the row. */
#include "../check.h"

static unsigned char map[30][40];
static volatile int rows[] = {0, 29, 30, 2, 28}, columns[] = {1199, 39, -1, -80, -41};

int main(void) {
  unsigned i, round;
  for (i = 0; i < sizeof map; i++)
    map[0][i] = i % 251;
  for (round = 0; round < 200; round++)
    for (i = 0; i < 5; i++) {
      int y = rows[i], x = columns[i];
      CHECK(map[y][x] == (y * 40 + x) % 251);
    }
  return 0;
}
