/* Recursion that becomes a loop, and recursion that must not. */
#include "../check.h"

static volatile unsigned char six = 6;

static unsigned gcd(unsigned a, unsigned b) { return b == 0 ? a : gcd(b, a % b); }
static unsigned factorial(unsigned char n) { return n == 0 ? 1 : n * factorial(n - 1); }
static unsigned fibonacci(unsigned char n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
static int alternate(unsigned char n) { return n == 0 ? 0 : n - alternate(n - 1); }

static unsigned mixed(unsigned char n) {
  if (n == 0)
    return 1;
  return n & 1 ? 3 + mixed(n - 1) : 2 * mixed(n - 1);
}

static unsigned char outerLocal(unsigned char n, const unsigned char *outer) {
  unsigned char mine = n * 2;
  if (n == 0)
    return *outer;
  return outerLocal(n - 1, &mine);
}

static unsigned countAbove(unsigned char low, unsigned char high, unsigned char limit) {
  unsigned char middle = (low + high) / 2;
  if (low == high)
    return low > limit;
  return countAbove(low, middle, limit) + countAbove(middle + 1, high, limit);
}

/* The limit is handed on unchanged, but a second search starts in the middle of the first. */
static unsigned restart(unsigned char limit);
static unsigned nested(unsigned char n, unsigned char limit) {
  if (n == 0)
    return limit > 1 ? restart(limit - 1) : 0;
  return nested(n - 1, limit) * 2 - limit;
}
static unsigned restart(unsigned char limit) { return nested(1, limit) - nested(0, 0); }

int main(void) {
  unsigned char start = 0;
  CHECK(gcd(six * 7, 105) == 21);
  CHECK(factorial(six) == 720);
  CHECK(fibonacci(six * 2) == 144);
  CHECK(alternate(six) == 3);
  CHECK(mixed(six) == 50);
  CHECK(outerLocal(six, &start) == 2);
  CHECK(countAbove(0, 20, six) + countAbove(0, 9, six - 4) == 14 + 7);
  CHECK(restart(six / 2) == (unsigned)-11);
  return 0;
}
