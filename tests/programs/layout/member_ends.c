/* A member array is split off although a pointer to its end is made from a count. */
#include <stdint.h>

struct actor {
    int x, speed;
};

static volatile uint8_t one = 1;
static struct world {
    struct actor actors[5];
    int count;
    uint8_t tiles[3];
} world;

static int move_all(struct world *w)
{
    struct actor *a, *end = w->actors + w->count;
    int sum = 0;

    for (a = w->actors; a < end; a++)
        sum += a->x += a->speed;
    return sum + (end - w->actors);
}

int main(void)
{
    uint8_t i;

    for (i = 0; i < 5; i++)
        (world.actors + i)->speed = 100 * i + one;
    world.tiles[one] = 9;
    if (move_all(&world) != 0)
        return 1;
    world.count = one;
    if (move_all(&world) != 2)
        return 2;
    world.count = 4 + one;
    if (move_all(&world) != 1011)
        return 3;
    return world.count == 5 && world.tiles[one] == 9 ? 0 : 4;
}
