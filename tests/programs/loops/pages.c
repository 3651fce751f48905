/* Walks of every length around a page, in both directions, must touch their bytes and no others. */
#include "../check.h"

#define SCREEN ((unsigned char*)0xC000)
#define SIZE 800

static const unsigned lengths[] = {0, 1, 2, 127, 128, 129, 255, 256, 257, 511, 512, 513, 700};
static unsigned char bytes[SIZE];
static unsigned words[SIZE];

static void fill_up(unsigned char* p, unsigned n, unsigned char value) {
  while (n--)
    *p++ = value;
}

static void fill_down(unsigned char* p, unsigned n, unsigned char value) {
  unsigned char* end = p + n;
  while (end != p)
    *--end = value;
}

static unsigned run_of(const unsigned char* start, unsigned char value) {
  const unsigned char* p = start;
  while (*p == value)
    ++p;
  return p - start;
}

static void number_words(int n) {
  int i;
  for (i = 0; i < n; ++i)
    words[i + 1] = i;
}

static unsigned sum_words_down(int n) {
  unsigned sum = 0;
  for (; n > 0; --n)
    sum += words[n];
  return sum;
}

static int check_walks(unsigned char* area, unsigned n) {
  fill_up(area, SIZE, 0);
  fill_up(area + 3, n, 1);
  CHECK(run_of(area, 0) == 3 || n == 0);
  CHECK(run_of(area + 3, 1) == n);
  fill_down(area + 3, n, 2);
  CHECK(area[2] == 0 && run_of(area + 3, 2) == n && area[3 + n] == 0);
  return 0;
}

int main(void) {
  unsigned char index;
  for (index = 0; index < sizeof lengths / sizeof *lengths; ++index) {
    const unsigned n = lengths[index];
    CHECK(check_walks(bytes, n) == 0);
    CHECK(check_walks(SCREEN, n) == 0);
    number_words(n);
    CHECK(words[0] == 0 && words[n + 1] == 0);
    CHECK(sum_words_down(n) == (unsigned)((unsigned long)n * (n - 1) / 2));
  }
  return 0;
}
