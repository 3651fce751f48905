/* Programs that look at the bytes of a struct array see C's layout. */
#include <stdint.h>
#include <string.h>

struct cell {
    uint16_t word;
    uint8_t byte;
};

static volatile uint8_t five = 5;
static struct cell summed[5], punned[5], compared[5], overrun[5];

union view {
    struct cell cells[4];
    uint8_t bytes[12];
    uint16_t words[6];
};
static union view view;

static uint16_t checksum(const void *data, uint8_t size)
{
    const uint8_t *p = data;
    uint16_t sum = 0;

    while (size--)
        sum = sum * 3 + *p++;
    return sum;
}

#define FILL(array, count) \
    for (i = 0; i < (count); i++) { \
        (array)[i].word = 0x0201 + 0x0303 * i; \
        (array)[i].byte = 3 + 3 * i; \
    }

int main(void)
{
    static const uint8_t counting[15] = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
    uint8_t i, n = five;
    uint16_t expected = 0;

    for (i = 1; i <= 15; i++)
        expected = expected * 3 + i;
    FILL(summed, n)
    if (checksum(summed, sizeof summed) != expected)
        return 1;

    /* A word that straddles two elements. */
    FILL(punned, n)
    for (i = 0; i + 1 < n; i++)
        if (*(uint16_t *)&punned[i].byte != 0x0403 + 0x0303 * i)
            return 2;

    FILL(compared, n)
    if (memcmp(compared, counting, 3 * n) != 0)
        return 3;

    FILL(view.cells, n - 1)
    for (i = 0; i < n + 1; i++)
        if (view.bytes[i] != i + 1 || view.words[i] != 0x0201 + 0x0202 * i)
            return 4;

    /* A block that starts and ends in the middle of an element. */
    FILL(overrun, n)
    memset(&overrun[n - 4].byte, 0xEE, 5);
    if (overrun[n - 4].word != 0x0504 || overrun[n - 3].word != 0xEEEE || overrun[n - 2].word != 0x0BEE)
        return 5;
    return 0;
}
