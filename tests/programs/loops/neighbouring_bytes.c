/* Several bytes beside an address from a table share one pointer, across page boundaries too. */
#include "../check.h"

static unsigned char screen[1400];
static unsigned rows[16];
static volatile unsigned char one = 1;

static void stamp(unsigned char column)
{
    unsigned char row;
    for (row = 0; row < 16; ++row) {
        unsigned char* at = screen + rows[row] + column;
        at[-1] += 1;
        at[0] += 2;
        at[1] += 4;
        at[40] += 8;
    }
}

int main(void)
{
    unsigned at;
    unsigned char column;
    for (at = 0; at < 16; ++at)
        rows[at] = at * 83 * one;
    for (column = 1; column < 40; column += 3 * one)
        stamp(column);
    for (at = 0; at < 16 * 83; ++at) {
        column = at % 83;
        CHECK(screen[at] == (column < 39 ? 1 << column % 3 : column > 40 && column < 78 && column % 3 == 2 ? 8 : 0));
    }
    return 0;
}
