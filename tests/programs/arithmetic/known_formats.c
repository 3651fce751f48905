/* Every format here is a constant that the compiler can cut into steps. The expected output is
   glibc's. -O0 or compiling apart would keep cc65's functions, which ignore the precision of an
   integer. */
// options: -O2
#include <stdio.h>
#include <string.h>

static volatile int zero;
static const int ints[] = {0, 7, -7, 42, -1234, 32767, -32767 - 1};
static const long longs[] = {0, 65535, 65536, -100000, 2147483647, -2147483647 - 1};

int main(void) {
  char line[12];
  unsigned i;
  int count;

  for (i = zero; i < sizeof ints / sizeof *ints; ++i) {
    int n = ints[i];
    unsigned u = n & 0xFFFF;
    printf("[%d][%5i][%-5d][%05d][%+d][% d][%.3d][%7.3d][%hd]", n, n, n, n, n, n, n, n, n);
    printf("[%u][%x][%04X][%o][%-6x]%%\n", u, u, u, u, u);
  }
  for (i = zero; i < sizeof longs / sizeof *longs; ++i) {
    unsigned long u = longs[i] & 0xFFFFFFFF;
    fprintf(stdout, "[%ld][%12ld][%lu][%08lx][%lo]\n", longs[i], longs[i], u, u, u);
  }
  printf("[%s][%6s][%-6s][%.2s][%5.1s][%c][%3c][%-3c]\n", "abc", "abc", "abc", "abc", "abc", 'x', 'y', 'z');
  printf("[%*d][%-*d][%.*s]\n", zero + 4, 1, zero + 4, 2, zero + 1, "abc");
  count = printf("%150s|\n", "longer than any buffer");
  printf("%d %d\n", count, printf("inner "));

  count = sprintf(line, "%d,%s", zero - 5, "ab");
  printf("%d %s\n", count, line);
  count = sprintf(line, "%s", "");
  printf("%d [%s]\n", count, line);
  memset(line, '#', sizeof line);
  count = snprintf(line, 5, "%s and more than a buffer holds", "this");
  printf("%d %s %c\n", count, line, line[5]);
  count = snprintf(line, 0, "%d", 123);
  printf("%d %s\n", count, line);
  return 0;
}
