/* What cc65 accepts and ISO C does not. */
#include "../check.h"

extern struct { int a; union { char b; long c; }; } config;
static int first(void) { return config.a; }
struct { int a; union { char b; long c; }; } config = {1, {2}};
static struct { int a; union { char b; long c; }; } copy;

extern struct Later items[];
static void *start(void) { return items; }
struct Later { const int id; } items[] = {{3}, {4}};

enum Left { left };
enum Right { right, far_right };
int twice(enum Left);
static int twice(enum Right side) { return 2 * side; }

static int ignores(...) { return 5; }

static char bytes[4] = {1, 2, 3, 4};

int main(void) {
  char *cursor = bytes, *screen = (char *)0x0437;
  unsigned word = 0x1234;
  register int kept = 6;

  copy = config;
  CHECK(first() == 1 && copy.a == 1 && copy.b == 2);
  items[0] = items[1];
  CHECK(((struct Later *)start())->id == 4);
  CHECK(twice(far_right) == 2 && ignores() + ignores(1, 2L) == 10 && *&kept == 6);

  CHECK(*((int *)cursor)++ == 0x0201 && *cursor == 3);
  (unsigned char)word = 0xFF;
  CHECK(word == 0x12FF);
  screen &= 0xFF00;
  CHECK(screen == (char *)0x0400);
  ((char[4])bytes)[3] = 9;
  CHECK(bytes[3] == 9 && ((int[2])bytes)[1] == 0x0903);
}
