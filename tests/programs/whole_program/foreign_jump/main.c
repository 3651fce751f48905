/* Assembly makes a long jump over a second entry into this file, while the first is under way. */
#include "../../check.h"

void attempt(void), give_up(void);
volatile unsigned seen = 1234;

void fail(void) {
  unsigned other = seen + 1;
  give_up();
  seen = other;
}

unsigned outer(unsigned kept) {
  unsigned doubled = kept + seen;
  attempt();
  return doubled ^ kept;
}

unsigned (*volatile start)(unsigned) = outer;

int main(void) {
  CHECK(start(seen) == (2468 ^ 1234));
  CHECK(start(7) == (1241 ^ 7));
}
