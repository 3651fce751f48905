/* Operands are evaluated from left to right, even where the operation takes them the other way. */
#include "../check.h"

static unsigned char calls, row[] = {10, 11, 12, 13};
static float nextFloat(void) { return ++calls; }
static int nextIndex(void) { return calls *= 2; }
static unsigned char *nextPlace(void) { return row + calls++; }

int main(void) {
  CHECK(!(nextFloat() > nextFloat()) && !(nextFloat() >= nextFloat()));
  calls = 0;
  CHECK(*(nextIndex() + nextPlace()) == 10);
  calls = 0;
  CHECK(nextIndex()[nextPlace()] == 10);
}
