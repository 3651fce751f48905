/* A scrolled row of tiles, where the loop shifts a wide counter that may cross pages, zero or its type's end. */
#include "../check.h"

#define SCREEN ((unsigned char*)0xC000)

static volatile int zero;
static unsigned char map[600];

#define HIDDEN(value) ((value) ^ zero)
#define SUM(name, type, start, step, count)                                                        \
  static unsigned name(type camera) {                                                              \
    unsigned sum = 0;                                                                              \
    int x;                                                                                         \
    for (x = 0; x < count; ++x)                                                                    \
      sum += (type)((start) + x * step) >> 3;                                                      \
    return sum;                                                                                    \
  }
SUM(longest, unsigned, camera & 1023, 1, 249)
SUM(too_long, unsigned, camera & 1023, 1, 250)
SUM(aligned, unsigned, camera & 1016, 1, 256)
SUM(through_zero, int, (camera & 255) - 200, 3, 80)
SUM(wrapping, unsigned, camera - 100, 1, 100)

static unsigned plainly(long start, int step, int count) {
  unsigned sum = 0;
  for (; count != 0; --count, start += step)
    sum += HIDDEN(start) >> 3;
  return sum;
}

static void draw(unsigned camera) {
  unsigned char x;
  for (x = 0; x < 100; ++x)
    SCREEN[x] = map[(camera + x) >> 1];
}

int main(void) {
  unsigned camera, i;
  for (i = 0; i < sizeof map; ++i)
    map[i] = i + zero;
  for (i = 1; i < 24; ++i) {
    camera = HIDDEN(i * 43) & 1023;
    CHECK(longest(camera) == plainly(camera, 1, 249));
    CHECK(too_long(camera) == plainly(camera, 1, 250));
    CHECK(aligned(camera) == plainly(camera & 1016, 1, 256));
    CHECK(through_zero(camera) == plainly((camera & 255) - 200L, 3, 80));
    CHECK(wrapping(HIDDEN(i)) == plainly(65436L + i, 1, 100 - i) + plainly(0, 1, i));
    draw(camera);
    CHECK(SCREEN[0] == (camera / 2 & 255) && SCREEN[99] == ((camera + 99) / 2 & 255));
  }
  return 0;
}
