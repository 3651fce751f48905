// run: --passes=promote,clean-up,block-operations --print=type-trees -o /dev/null
#include <string.h>

/* Declared as bytes, but what it holds follows from the copies. */
static char buffer[6];
static struct { int *target; float scale; } before, after;
static int number;

int main(void)
{
    before.target = &number;
    memcpy(buffer, &before, 6);
    memcpy(&after, buffer, 6);
    return *after.target * after.scale;
}
