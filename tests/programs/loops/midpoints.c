/* `low + (high - low) / 2` is the halved sum only while the ends are in order and not negative. */
#include "../check.h"

static unsigned char table[255];
static volatile int low_in, high_in;
static volatile unsigned char one = 1;

static int search(unsigned char key)
{
    int low = 0, high = 255;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (table[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int between(int low, int high)
{
    low_in = low, high_in = high;
    low = low_in & 0x7FFF, high = high_in & 0x7FFF;
    return low <= high ? low + ((high - low) >> 1) : low + (high - low) / 2;
}

int main(void)
{
    unsigned key;
    for (key = 0; key < 255; ++key)
        table[key] = key * one;
    for (key = 0; key < 256; ++key)
        CHECK(search(key) == key);
    CHECK(between(32000, 32767) == 32383);
    CHECK(between(5, 2) == 4);
    CHECK(between(0, 32767) == 16383);
    return 0;
}
