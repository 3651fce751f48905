/* Assembly finds locals on cc65's stack, and register variables in zero page. */
#include "../check.h"

static int difference(int a, char b, int c) {
  int result;
  asm("ldy #%o+1", a);
  asm("jsr ldaxysp");
  asm("ldy #%o", result);
  asm("jsr staxysp");
  return result - b - c;
}

static unsigned triangle(unsigned n) {
  unsigned below = n ? triangle(n - 1) : 0; /* The last local is on top. */
  asm("jsr ldax0sp");
  return __AX__ + n;
}

static unsigned char popsItself(unsigned char first, unsigned char second) {
  asm("jsr popa\n sta tmp1\n jsr popa\n sec\n sbc tmp1\n ldx #0\n rts");
}

static unsigned char nested(const char *text) {
  register const char *cursor = text;
  unsigned char rest = *text ? nested(text + 1) : 0;
  asm("ldy #0");
  asm("lda (%v),y", cursor);
  return __A__ + rest;
}

int main(void) {
  CHECK(difference(1000, 1, 10) == 989);
  CHECK(triangle(10) == 55);
  CHECK(popsItself(9, 2) == 7 && popsItself(5, 4) == 1);
  CHECK(nested((char[]){1, 2, 3, 0}) == 6);
}
