/* An entity update as people write it. The other entities_* files compute the same exit status. */
#include <stdint.h>

#define COUNT 32

struct entity {
    uint16_t x, y;
    int16_t dx, dy;
    uint8_t timer;
};

static volatile uint8_t seed = 37;
static struct entity list[COUNT];

static void update(struct entity *e)
{
    e->x += e->dx;
    e->y += e->dy;
    e->dy += 9;
    if (e->y >= 0xC000)
        e->dy = -0x300;
    if (--e->timer == 0) {
        e->timer = 40;
        e->dx = -e->dx;
    }
}

int main(void)
{
    struct entity *e;
    uint8_t frame, sum = seed;

    for (e = list; e < list + COUNT; e++) {
        sum += 59;
        e->x = e->y = e->dx = e->dy = e->timer = sum;
    }
    for (frame = 0; frame < 250; frame++)
        for (e = list; e < list + COUNT; e++)
            update(e);
    for (e = list; e < list + COUNT; e++)
        sum += (e->x >> 8) ^ (e->y >> 8);
    return sum;
}
