/* Globals used as temporaries, and others that only look as if they were. */
#include "../check.h"

static volatile unsigned char five = 5;
static unsigned char i, j, parameter, result, depth, kept = 3;
static struct {
  unsigned char low, high;
} pair;

static unsigned triangle(unsigned char n) {
  unsigned total = 0;
  for (i = 0; i <= n; ++i)
    total += i;
  return total;
}

static void doubleParameter(void) { result = parameter * 2; }

static void findFirstAbove(unsigned char limit) {
  for (j = 0; j * j <= limit; ++j)
    result = 0;
}

/* The inner activation changes what the outer one reads. */
static unsigned char descend(unsigned char n) {
  depth = n;
  if (n != 0)
    descend(n - 1);
  return depth;
}

static void sometimesSet(unsigned char n) {
  if (n > 5)
    kept = n;
}

static void setThroughPointer(unsigned char *place) { *place = five; }

int main(void) {
  unsigned char round;
  for (round = 0; round < five; ++round) {
    CHECK(triangle(five) + triangle(round) == 15 + round * (round + 1) / 2);
    parameter = round;
    doubleParameter();
    CHECK(result == round + round);
    findFirstAbove(five + 5);
    CHECK(j == 4);
    CHECK(descend(five) == 0);
    sometimesSet(round);
    CHECK(kept == 3);
    pair.low = 1;
    pair.high = 2;
    setThroughPointer(round & 1 ? &pair.low : &pair.high);
    CHECK(pair.low + pair.high == (round & 1 ? 7 : 6));
  }
  return 0;
}
