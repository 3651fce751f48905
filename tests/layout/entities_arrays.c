/* The entity update with byte arrays and byte indices. */
#include <stdint.h>

#define COUNT 32
#define GET(name) (uint16_t)(name##_low[i] | name##_high[i] << 8)
#define SET(name, value) (word = (value), name##_low[i] = word, name##_high[i] = word >> 8)

static volatile uint8_t seed = 37;
static uint8_t x_low[COUNT], x_high[COUNT], y_low[COUNT], y_high[COUNT];
static uint8_t dx_low[COUNT], dx_high[COUNT], dy_low[COUNT], dy_high[COUNT], timer[COUNT];

static void update(uint8_t i)
{
    uint16_t word;

    SET(x, GET(x) + GET(dx));
    SET(y, GET(y) + GET(dy));
    SET(dy, GET(dy) + 9);
    if (y_high[i] >= 0xC0)
        SET(dy, -0x300);
    if (--timer[i] == 0) {
        timer[i] = 40;
        SET(dx, -GET(dx));
    }
}

int main(void)
{
    uint8_t i, frame, sum = seed;

    for (i = 0; i < COUNT; i++) {
        sum += 59;
        x_low[i] = y_low[i] = dx_low[i] = dy_low[i] = timer[i] = sum;
    }
    for (frame = 0; frame < 250; frame++)
        for (i = 0; i < COUNT; i++)
            update(i);
    for (i = 0; i < COUNT; i++)
        sum += x_high[i] ^ y_high[i];
    return sum;
}
