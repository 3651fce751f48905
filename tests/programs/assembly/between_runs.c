/* What the source computes before a run is not put off until after it, where it would disturb
   the carry or the runtime's zero page. */
#include "../check.h"

static unsigned char from[64], to[64];
static volatile unsigned char row = 3, width = 7;

static void copyCell(unsigned char y, unsigned char stride) {
  unsigned char *source = from + y * stride % 60, *target = to + y;
  __AX__ = (unsigned)target;
  asm("sta ptr1\n stx ptr1+1");
  __AX__ = (unsigned)source;
  asm("sta ptr2\n stx ptr2+1");
  asm("ldy #0\n lda (ptr2),y\n sta (ptr1),y");
}

static unsigned char plusCarry(unsigned char a, unsigned char b) {
  unsigned char sum = a + b;
  asm("sec");
  if (!row)
    return 0;
  __A__ = sum;
  asm("adc #0");
  return __A__;
}

int main(void) {
  from[21] = 9;
  copyCell(row, width);
  CHECK(to[3] == 9);
  CHECK(plusCarry(row, width) == 11);
}
