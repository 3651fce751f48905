/* The pooled sorted list with byte arrays and byte indices. Entry 0 is the head. */
#include <stdint.h>

#define COUNT 48

static volatile uint8_t seed = 37;
static uint8_t next[COUNT + 1], due_low[COUNT + 1], due_high[COUNT + 1], spare;

static void insert(uint16_t due)
{
    uint8_t n = spare, before = 0, after;

    spare = next[n];
    while ((after = next[before]) != 0 && (uint16_t)(due_low[after] | due_high[after] << 8) <= due)
        before = after;
    due_low[n] = due;
    due_high[n] = due >> 8;
    next[n] = after;
    next[before] = n;
}

static uint16_t take(void)
{
    uint8_t n = next[0];

    next[0] = next[n];
    next[n] = spare;
    spare = n;
    return due_low[n] | due_high[n] << 8;
}

int main(void)
{
    uint16_t now = 0;
    uint8_t n, round, delay = seed;

    for (n = 1; n <= COUNT; n++) {
        next[n] = spare;
        spare = n;
    }
    for (round = 0; round < 250; round++) {
        while (spare != 0)
            insert(now + (delay += 59));
        now = take();
    }
    return (uint8_t)now;
}
