/* Loops whose two sides move towards each other, at the ends of their types too. */
#include "../check.h"

static volatile unsigned zero;
static int words[300];

#define CROSS(name, type, op, rise, fall)                                                          \
  static unsigned name(type left, type right) {                                                    \
    unsigned trips = 0;                                                                            \
    for (; left op right; left += rise, right -= fall)                                             \
      words[trips++ & 255] = left ^ right;                                                         \
    return trips;                                                                                  \
  }
CROSS(signed_below, int, <, 1, 1)
CROSS(signed_up_to, int, <=, 1, 1)
CROSS(unsigned_below, unsigned, <, 1, 1)
CROSS(uneven_below, unsigned, <, 3, 2)
CROSS(byte_below, unsigned char, <, 1, 1)
CROSS(byte_up_to, unsigned char, <=, 1, 1)

static void reverse(int* first, int* last) {
  while (last > first) {
    const int kept = *first;
    *first++ = *last;
    *last-- = kept;
  }
}

int main(void) {
  unsigned n, i;
  for (n = zero; n < 6; ++n) {
    CHECK(signed_below(-2, n - 2) == (n + 1) / 2);
    CHECK(signed_below(32767 - n, 32767) == (n + 1) / 2);
    CHECK(signed_up_to(-2, n - 2) == n / 2 + 1);
    CHECK(signed_up_to(n + 1, n) == 0);
    CHECK(unsigned_below(0, n) == (n + 1) / 2);
    CHECK(uneven_below(10, 10 + n) == (n + 4) / 5);
    CHECK(byte_below(255 - n, 255) == (n + 1) / 2);
    CHECK(byte_up_to(1, 1 + n) == n / 2 + 1);
  }
  CHECK(signed_below(zero - 32767 - 1, zero + 32767) == 32768u);
  CHECK(unsigned_below(zero, zero - 1) == 32768u);
  /* Here a side wraps round, and the loop goes on. */
  CHECK(byte_up_to(zero, zero) == 129);
  CHECK(uneven_below(zero, zero + 1) == 13108);

  for (n = zero + 1; n <= 300; n += n < 5 ? 1 : 59) {
    for (i = 0; i < 300; ++i)
      words[i] = i;
    reverse(words, words + n - 1);
    for (i = 0; i < 300; ++i)
      CHECK(words[i] == (i < n ? n - 1 - i : i));
  }
  return 0;
}
