/* The parameter before `...` is an ordinary variable, whether or not its address is taken. */
#include <stdarg.h>
#include "../check.h"

static int sumTwice(const char* kinds, ...)
{
    va_list list;
    int sum = 0;
    va_start(list, kinds);
    for (; *kinds != 0; ++kinds)
        sum += *kinds == 'l' ? (int)(va_arg(list, long) >> 8) : va_arg(list, int);
    va_end(list);
    va_start(list, kinds);
    sum += va_arg(list, int) + (*kinds == 0);
    va_end(list);
    return sum;
}

/* As cc65's own macros find the further arguments. */
static int byAddress(int count, ...)
{
    int* at = &count;
    int sum = 0;
    count += 1;
    while (--*at != 0)
        sum = 10 * sum + at[-count];
    return sum + count;
}

static int afterByte(unsigned char scale, ...)
{
    va_list list;
    va_start(list, scale);
    ++scale;
    return scale * va_arg(list, int);
}

int main(void)
{
    CHECK(sumTwice("ili", 5, 0x1200L, 100) == 5 + 0x12 + 100 + 5 + 1);
    CHECK(byAddress(3, 1, 2, 3) == 321);
    CHECK(afterByte(6, 11) == 77);
    return 0;
}
