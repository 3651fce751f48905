/* The optimiser's own abs, comparisons and character classes, against plain descriptions. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static volatile int zero;
static char first[300], second[300];

static int is_in(const char* set, int c) { return c > 0 && c < 256 && strchr(set, c) != NULL; }

int main(void) {
  static const char lower[] = "abcdefghijklmnopqrstuvwxyz", upper[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  int c;

  for (c = zero - 1; c < 256; ++c) {
    int digit = is_in("0123456789", c), small = is_in(lower, c), capital = is_in(upper, c);
    if (!isdigit(c) == digit || !islower(c) == small || !isupper(c) == capital)
      return 1;
    if (!isalpha(c) == (small || capital) || !isalnum(c) == (small || capital || digit))
      return 2;
    if (!isxdigit(c) == (digit || is_in("abcdefABCDEF", c)))
      return 3;
    if (c != 127 && !isspace(c) == is_in(" \t\n\v\f\r", c)) /* Debian's cc65 counts DEL. */
      return 4;
    if (tolower(c) != (capital ? lower[c - 'A'] : c) || toupper(c) != (small ? upper[c - 'a'] : c))
      return 5;
  }
  if (abs(zero - 300) != 300 || abs(zero + 5) != 5 || labs(zero - 70000) != 70000)
    return 6;
  first[299] = (char)(zero + 200);
  second[299] = 100;
  if (memcmp(first, second, zero + 299) != 0 || memcmp(first, second, 300) <= 0 || memcmp(second, first, 300) >= 0)
    return 7;
  if (strncmp(first, second, 300) != 0 || strncmp("abc", "abd", zero + 2) != 0 || strncmp("ab", "abc", zero + 3) >= 0)
    return 8;
  return 0;
}
