/* One wrapped function does nothing but call another, so its entry needs no code of its own. */
#include "../check.h"

static unsigned char crossings;

static void trampoline(void) {
  asm("inc %v", crossings);
  asm("jsr callptr4");
}

#pragma wrapped-call(push, trampoline, 1)
void inner(void);
void outer(void);
#pragma wrapped-call(pop)

void inner(void) {}
void outer(void) { inner(); }

int main(void) {
  outer();
  CHECK(crossings == 2);
}
