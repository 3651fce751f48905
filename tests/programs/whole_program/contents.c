/* Ranges and constants that are deduced for variables, fields, arguments and results. */
#include "../check.h"

#include <string.h>

static volatile unsigned char four = 4;
static int counter, wraps = 250, negative;
static unsigned halves = 0x0102;
static struct cell {
  int small;
  long large;
} cells[3] = {{1, 70000}, {2, -1}};

static void tick(void) {
  if (counter < 10)
    ++counter;
  ++wraps;
  negative = -counter;
}

static int clamp(int value) { return value > 100 ? 100 : value < -100 ? -100 : value; }
static int lowByte(long value) { return (unsigned char)value; }

static void fill(struct cell *cell, int value) { cell->small = value; }
static long sum(const struct cell *cell) { return cell->small + cell->large; }

int main(void) {
  unsigned char round;
  struct cell copy;
  for (round = 0; round < four * 5; ++round)
    tick();
  CHECK(counter == 10 && wraps == 270 && negative == -10);
  CHECK(clamp(wraps) == 100 && clamp(negative) == -10 && clamp(-wraps) == -100);
  CHECK(lowByte(cells[four - 4].large) == 0x70 && lowByte(wraps) == 14);

  memset(&halves, 0, four - 3);
  CHECK(halves == 0x0100);

  fill(&copy, 300);
  copy.large = 5;
  cells[four - 2] = copy;
  CHECK(sum(&cells[2]) == 305 && sum(&cells[1]) == 1);
  return 0;
}
