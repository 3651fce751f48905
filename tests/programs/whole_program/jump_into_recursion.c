/* A call of the function itself is no tail call while a longjmp can still return to the caller. */
#include <setjmp.h>

static jmp_buf levels[4];
static volatile unsigned char target = 1;

static int descend(int depth)
{
    if (depth == 4)
        longjmp(levels[target], 1);
    if (setjmp(levels[depth]))
        return depth;
    return descend(depth + 1);
}

int main(void)
{
    return descend(0) == 1 ? 0 : 1;
}
