// Calls without effects, with and without a write between them to what they read.
#include <string.h>

static char text[20] = "abcdefghij";
static volatile unsigned char three = 3;
static unsigned char weights[8], outside;

static unsigned total(unsigned char count)
{
    unsigned sum = 0;
    while (count--)
        sum += sum + weights[count & 7];
    return sum;
}

static void bump(void) { ++weights[three]; }

int main(void)
{
    unsigned char i, count = three + 1;
    unsigned first;

    text[three + 5] = 0;
    for (i = 0; i < strlen(text); ++i)
        outside += 2;
    if (outside != 16)
        return 1;
    for (i = 0; i < strlen(text); ++i)
        text[7 - i] = 0;
    if (i != 4)
        return 2;

    weights[three] = 1;
    first = total(count);
    if (first != total(count))
        return 3;
    bump();
    if (total(count) != 2 * first)
        return 4;
    for (i = 0; total(count) < 80; ++i)
        bump();
    return i != 8;
}
