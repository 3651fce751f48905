/* Declarators, and the scopes in which a typedef name may be something else. */
#include "../check.h"

typedef long T;
typedef int Unary(int);

static int twice(int x) { return 2 * x; }
static Unary *const table[] = {twice, &twice};
static int (*choose(int which))(int) { return table[which]; }
static int takesFunction(int(T)); /* Its parameter is a function that takes a T. */
static int takesFunction(int (*function)(T)) { return function(7); }
static int narrow(T value) { return (int)value; }
static int shadows(int T) { return sizeof(T); }
static int __cdecl__ pushed(char a, long b) { return a - (int)b; }
static int sum(int count, const int values[static 1]) { return count ? values[0] + sum(count - 1, values + 1) : 0; }

static int oldStyle(c, p, f)
char c;
float f;
int *p;
{ return c + *p + (int)f; }

struct Shape {
  T T;
  struct Shape *next;
};

int main(void) {
  int grid[2][3] = {{1, 2, 3}, {4, 5, 6}}, (*row)[3] = grid + 1;
  int __cdecl__ (*indirect)(char, long) = pushed;
  CHECK(choose(1)(4) == 8 && (**table)(5) == 10);
  CHECK(takesFunction(narrow) == 7 && shadows(0) == 2);
  CHECK((*row)[2] == 6 && row - grid == 1 && 1 [grid][0] == 4);
  CHECK(indirect(9, 4) == 5 && sum(6, grid[0]) == 21);
  CHECK(oldStyle(0x101, grid[1], 2.5) == 7);
  {
    unsigned T = sizeof(T); /* The name is in scope in its own initialiser. */
    CHECK(T == 2);
  }
  for (char T = 0; T < 1; ++T)
    if (T)
      return 1;
  T afterLoop = 0; /* The loop's scope has ended, although the parser looked past it for `else`. */
  CHECK(sizeof afterLoop == 4);
  {
    struct Shape;
    struct Inner {
      struct Shape *shape;
    } inner;
    struct Shape {
      char only;
    };
    enum { T = 9 };
    CHECK(sizeof *inner.shape == 1 && T == 9);
  }
  goto T;
T:
  CHECK(sizeof __func__ == 5 && __func__[0] == 'm');
}
