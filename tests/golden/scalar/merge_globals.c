// run: --passes=promote,merge-constants,merge-functions --emit=ir
#include <stdio.h>

static const char left[] = { 1, 2, 3 }, right[] = { 1, 2, 3 }, compared[] = { 1, 2, 3 };
static const char *volatile seen;
static volatile unsigned char i;

static char read_left(void) { return left[i]; }
static char read_right(void) { return right[i]; }

int main(void)
{
    puts("unlocked");
    puts("locked");
    return read_left() + read_right() + (seen == compared);
}
