/* Compiled apart, these have frames on the C stack that Y cannot reach the end of, and more values
   than scratch bytes. */
#include "../../check.h"
#include <stdarg.h>

unsigned pass(unsigned n);
volatile unsigned long source = 0x01020304;

unsigned far_arguments(unsigned first, unsigned char second, unsigned last) {
  unsigned char buffer[600];
  for (unsigned i = 0; i < sizeof buffer; ++i)
    buffer[i] = pass(i);
  return first + buffer[599] + second * pass(last) + buffer[second];
}

unsigned far_extras(unsigned count, ...) {
  unsigned char buffer[256];
  unsigned sum = 0;
  va_list extras;
  va_start(extras, count);
  for (unsigned i = 0; i < count; ++i)
    buffer[i * 85] = pass(va_arg(extras, unsigned));
  while (count--)
    sum += buffer[count * 85];
  return sum;
}

#define EIGHT(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define ALL(each) EIGHT(each, 1) EIGHT(each, 2) EIGHT(each, 3) EIGHT(each, 4) EIGHT(each, 5) \
                  EIGHT(each, 6) EIGHT(each, 7) EIGHT(each, 8) EIGHT(each, 9)
#define READ(n) unsigned long v##n = source;
#define ADD(n) +v##n

unsigned long long many_values(unsigned char salt, unsigned long last) {
  ALL(READ)
  pass(0);
  return (unsigned long long)(salt ALL(ADD)) << 24 | last;
}

int main(void) {
  CHECK(far_arguments(1000, 3, 20) == 1000 + 599 % 256 + 60 + 3);
  CHECK(far_extras(4, 1, 20, 30, 200) == 251);
  CHECK(many_values(5, 0xABCDEF) == ((72 * 0x01020304ULL + 5) << 24 | 0xABCDEF));
}
