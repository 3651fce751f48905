/* Structs and unions as values, and bit-fields. */
#include "../check.h"
#include <stdarg.h>

struct Small {
  char a, b, c;
};
struct Large {
  long first;
  int rest[3];
};
struct Bits {
  int plain : 3;
  signed int negative : 5;
  unsigned across : 11;
  _Bool flag : 1;
  unsigned long wide : 20;
};

static struct Small rotate(struct Small s) { return (struct Small){s.b, s.c, s.a}; }

static struct Large grow(struct Large l, int by) {
  l.rest[2] += by;
  return l;
}

static long total(struct Large named, ...) {
  va_list extras;
  va_start(extras, named);
  struct Small small = va_arg(extras, struct Small);
  struct Large large = va_arg(extras, struct Large);
  long last = va_arg(extras, long);
  return va_end(extras), named.first + small.c + large.rest[2] + last;
}

static volatile int seven = 7;

int main(void) {
  struct Small small = {1, 2, 3};
  struct Large large = {100000, {1, 2, 3}}, a, b;
  struct Bits bits = {0};
  union {
    unsigned word;
    unsigned char bytes[2];
  } both = {0x1234};

  small = rotate(rotate(small));
  CHECK(small.a == 3 && small.b == 1 && rotate(small).c == 3);
  a = b = grow(large, seven);
  CHECK(a.rest[2] == 10 && b.first == 100000 && large.rest[2] == 3);
  CHECK(grow(grow(a, 1), 1).rest[2] == 12 && (seven ? a : large).rest[2] == 10);
  CHECK(total(large, small, a, 1000L) == 101012);
  CHECK(both.bytes[0] == 0x34 && both.bytes[1] == 0x12);

  CHECK((bits.plain = seven) == 7 && bits.plain - 8 < 0);
  CHECK((bits.negative = seven + 10) == -15 && bits.negative-- == -15 && --bits.negative == 15);
  CHECK((bits.across -= 1) == 2047 && ++bits.across == 0);
  CHECK((bits.flag = seven + 1) == 1 && (bits.wide = -seven) == 0xFFFF9);
  CHECK(bits.plain == 7 && bits.negative == 15 && bits.across == 0 && bits.flag);
}
