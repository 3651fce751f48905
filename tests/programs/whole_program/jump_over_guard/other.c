#include <setjmp.h>

extern jmp_buf handler;
void fail(unsigned code);

void rest(void) {}

void attempt(void)
{
    if (!setjmp(handler))
        fail(77);
}
