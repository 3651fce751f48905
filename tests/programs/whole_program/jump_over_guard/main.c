/* A long jump passes over a second entry into this file, while the first is still under way. */
// options: --no-whole-program
#include <setjmp.h>

jmp_buf handler;
volatile unsigned seen = 1234;
void attempt(void), rest(void);

void fail(unsigned code)
{
    rest();
    seen = code;
    longjmp(handler, 1);
}

unsigned outer(unsigned kept)
{
    attempt();
    return kept;
}

unsigned (*volatile start)(unsigned) = outer;

int main(void) { return start(seen) != 1234; }
