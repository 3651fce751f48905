/* Bit-fields, nested structs, member arrays, constant tables, copies and clears all carry over. */
#include <stdint.h>
#include <string.h>

struct point {
    int16_t x, y;
};

struct actor {
    struct point at;
    const char *name;
    struct {
        unsigned alive : 1;
        unsigned mood : 11;
    } state;
    int32_t score;
    uint16_t trail[8];
};

static const struct actor models[3] = {
    { { 1, -1 }, "ant", { 1, 1000 }, 100000L, { 1, 2, 3, 4, 5, 6, 7, 8 } },
    { { 300, -300 }, "bee", { 0, 2000 }, -70000L, { 0x100, 0x200 } },
    { { 0, 0 }, 0, { 1, 5 }, 0, { 0 } }
};

static volatile uint8_t three = 3;
static struct actor actors[9];
static struct point path[30], saved[30];

static void swap(struct actor *a, struct actor *b)
{
    struct actor held = *a;

    *a = *b;
    *b = held;
}

int main(void)
{
    uint8_t i, n = three;

    for (i = 0; i < 3 * n; i++) {
        actors[i] = models[i % 3];
        actors[i].state.mood += i;
        actors[i].trail[i & 7] += 0x1000;
    }
    swap(&actors[n], &actors[n + 1]);
    if (actors[n].at.y != -300 || actors[n].name[n - 2] != 'e' || actors[n].score != -70000L)
        return 1;
    if (actors[n].state.alive || actors[n].state.mood != 2004 || actors[n].trail[n + 1] != 0x1000)
        return 2;
    if (actors[n + 1].name[0] != 'a' || actors[n + 1].trail[n] != 0x1004 || actors[n + 2].name)
        return 3;

    memset(&actors[n], 0, sizeof actors[0]);
    if (actors[n].name || actors[n].trail[n + 1] || !actors[n + 1].name || actors[n - 1].state.mood != 7)
        return 4;
    memset(actors, 0, sizeof actors);
    for (i = 0; i < 3 * n; i++)
        if (actors[i].name || actors[i].score || actors[i].trail[i & 7])
            return 5;

    memset(path, n, sizeof path);
    for (i = 0; i < 10 * n; i++)
        path[i].y = i << 8;
    memcpy(saved + 1, path + n, n * 5 * sizeof path[0]);
    memcpy(saved, path, (n - 3) * sizeof path[0]);
    for (i = 0; i < 10 * n; i++) {
        uint8_t copied = i >= 1 && i <= 15;

        if (saved[i].x != (copied ? 0x0303 : 0) || saved[i].y != (copied ? (i + 2) << 8 : 0))
            return 6;
    }
    return 0;
}
