/* `va_start` finds the arguments whatever the type of the last parameter, and whatever the body does with it. */
#include <setjmp.h>
#include <stdarg.h>

struct pair { char a; int b; };
static jmp_buf back;

#define STARTED(last) va_list list; va_start(list, last)

static int after_char(char count, ...) {
  int digits = 0;
  STARTED(count);
  while (count--)
    digits = digits * 10 + va_arg(list, int);
  return digits;
}

static int after_float(float x, ...) { STARTED(x); return x *= va_arg(list, double); }
static int after_wide(long long n, ...) { STARTED(n); return (n >> 32) + va_arg(list, int); }
static int after_struct(struct pair p, ...) { STARTED(p); p.b += va_arg(list, int); return p.a + p.b; }

static int restarted(register const char* text, ...) {
  int sum = 0;
  STARTED(text);
  while (*text++)
    sum += va_arg(list, int);
  va_start(list, text);
  return sum * 10 + va_arg(list, int);
}

static int recursive(int n, ...) {
  STARTED(n);
  int below = n != 0 ? recursive(n - 1, 10) : 0;
  return below + n + va_arg(list, int);
}

static void step(int* n) { ++*n; }
static int addressed(int n, ...) { step(&n); STARTED(n); return n + va_arg(list, int); }

static int jumped(volatile int n, ...) {
  if (setjmp(back) == 0) {
    n += 5;
    longjmp(back, 1);
  }
  STARTED(n);
  return n + va_arg(list, int);
}

int main(void) {
  return !(after_char(3, 1, 2, 3) == 123 && after_float(1.5, 4.0) == 6 && after_wide(3LL << 32, 4) == 7 &&
           after_struct((struct pair){1, 2}, 9) == 12 && restarted("ab", 4, 5) == 94 && recursive(3, 100) == 136 &&
           addressed(1, 2) == 4 && jumped(1, 2) == 8);
}
