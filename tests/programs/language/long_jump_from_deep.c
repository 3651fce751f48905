/* A long jump from deep in a recursion must find the return addresses above it in place. */
#include <setjmp.h>
#include <stdio.h>
static jmp_buf env;
volatile unsigned char D1 = 45, D2 = 65;
static unsigned inner(unsigned char n) { unsigned r; if (!n) longjmp(env, 1); r = inner(n - 1); putchar('x'); return r ^ n; }
static unsigned guarded(void) { if (setjmp(env)) return 7; return inner(D2); }
static unsigned odd(unsigned char n);
static unsigned even(unsigned char n) { unsigned r = n ? odd(n - 1) : guarded(); return r * 3 + n; }
static unsigned odd(unsigned char n) { unsigned r = n ? even(n - 1) : guarded(); return r ^ (r >> 3) ^ n; }
int main(void) { printf("%u\n", even(D1)); return 0; }
