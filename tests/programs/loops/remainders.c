/* Divisions of counters and of wrapped positions, against the same with the operands hidden. */
#include "../check.h"

static volatile int zero;
static const int divisors[] = {1, 2, 7, 255, 256, 257, 16383, 16384, 32767, -1, -7, -32767 - 1};
static const int starts[] = {0, 1, 250, 32700, -20, -32767};

#define HIDDEN(value) ((value) ^ zero)

static int check_counters(int start, int n, unsigned char small) {
  int i;
  unsigned u;
  unsigned char byte;
  for (i = 0; i < 300; ++i) {
    CHECK(i % n == HIDDEN(i) % n && i / n == HIDDEN(i) / n);
    CHECK((i + 5) % 40 == HIDDEN(i + 5) % 40 && (i + 5) / 40 == HIDDEN(i + 5) / 40);
    if (i & 1)
      CHECK(i % small == HIDDEN(i) % small && i / small == HIDDEN(i) / small);
  }
  for (i = start; i < start + 40; ++i)
    CHECK(i % n == HIDDEN(i) % n);
  for (u = start & 0x7FFF; u < (start & 0x7FFF) + 80u; ++u)
    CHECK(u % n == HIDDEN(u) % n && u / small == HIDDEN(u) / small);
  /* These counters wrap round. */
  for (u = start, i = 0; i < 40; ++u, ++i)
    CHECK(u % n == HIDDEN(u) % n);
  for (byte = start, i = 0; i < 40; ++byte, ++i)
    CHECK(byte % small == HIDDEN(byte) % small);
  return 0;
}

static int check_positions(int n) {
  unsigned char multiple, step;
  for (multiple = 0; multiple < 5; ++multiple) {
    for (step = 0; step < 5; ++step) {
      const volatile int hidden = (multiple - 1u) * n + step - 3;
      const int at = hidden;
      CHECK((at + 1) % n == HIDDEN(at + 1) % n);
      CHECK((at + 1u) % n == HIDDEN(at + 1u) % n);
      CHECK((at + 70000L) % 65521 == HIDDEN(at + 70000L) % 65521);
    }
  }
  return 0;
}

int main(void) {
  unsigned char index;
  for (index = 0; index < sizeof divisors / sizeof *divisors; ++index) {
    const int n = HIDDEN(divisors[index]);
    CHECK(check_counters(starts[index % 6], n, n | 1) == 0);
    CHECK(check_counters(starts[5 - index % 6], n, n | 2) == 0);
    CHECK(check_positions(n) == 0);
  }
  return 0;
}
