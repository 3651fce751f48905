/* Choices that no iteration changes are made before the loop, beside others that must stay in it. */
#include "../check.h"

static volatile int zero;
static unsigned char grid[6][40];
static int width, height;

static unsigned sum_of_row(int y, int* limit) {
  unsigned sum = 0;
  int x;
  for (x = 0; x < width; ++x) {
    int row = y, column = x + 1, weight = 1;
    if (row < 0) {
      row = height - 1;
    } else if (row >= height) {
      row = 0;
      ++grid[5][x];
    }
    if (column >= width)
      column = 0;
    /* The pointer may be null, and the two arms of the inner test agree. */
    if (limit != 0 && *limit > y)
      weight = x & 1 ? *limit : *limit;
    sum += grid[row][column] * weight;
  }
  return sum;
}

/* The inner loop's variable takes only invariants, but a different one the second time round. */
static unsigned sum_of_firsts(int first, int later) {
  unsigned sum = 0;
  int x, y, value;
  for (y = 0; y < height; ++y)
    for (x = 0, value = first; x < width; ++x, value = later)
      sum += (value << 3) ^ grid[y][x];
  return sum;
}

int main(void) {
  int x, y, three = 3 + zero;
  height = 5 + zero;
  for (y = 0; y < 5; ++y)
    for (x = 0; x < 40; ++x)
      grid[y][x] = y + 1;
  for (width = zero; width <= 40; ++width) {
    for (y = -1; y <= 5; ++y) {
      const unsigned plain = (y + 5) % 5 * width + width;
      CHECK(sum_of_row(y, y & 1 ? &three : 0) == (y == -1 || y == 1 ? 3 * plain : plain));
    }
  }
  width = 40 + zero;
  CHECK(sum_of_firsts(2 + zero, zero) == 5 * 16 + 15 * 40);
  CHECK(grid[5][0] == 40 && grid[5][39] == 1);
  return 0;
}
