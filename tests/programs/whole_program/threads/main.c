/* Two threads run the same functions, and take turns in the middle of them. */
#include "../../check.h"

void spawn(void), yield(void);
volatile unsigned char depth = 9;
unsigned results[2];
unsigned char finished;

static unsigned descend(unsigned char level, unsigned seed) {
  unsigned below;
  yield();
  if (level == 0)
    return seed;
  below = descend(level - 1, seed * 3);
  yield();
  return (below ^ seed) + level;
}

unsigned work(unsigned seed) {
  unsigned char digits[4];
  unsigned sum = 0;
  for (unsigned char i = 0; i < 4; ++i) {
    digits[i] = seed >> i;
    yield();
    sum += seed + i;
  }
  for (unsigned char i = 0; i < depth - 5; ++i)
    sum += digits[i];
  return sum + descend(depth, seed);
}

void second_thread(void) {
  results[1] = work(77);
  finished = 1;
  for (;;)
    yield();
}

int main(void) {
  const unsigned first = work(1000), second = work(77);
  spawn();
  yield();
  results[0] = work(1000);
  while (!finished)
    yield();
  CHECK(results[0] == first);
  CHECK(results[1] == second);
}
