/* A struct's members may become variables of their own only where nothing reaches across them. */
#include <stdint.h>
#include <string.h>

struct item {
    uint16_t weight;
    struct item *partner;
    uint8_t tag;
};

#define BAG struct { struct item items[6], spare[2]; uint8_t count; uint16_t totals[4]; char note[4], end; }

static volatile uint8_t six = 6;
static BAG walked, summed, cleared, copied, printed;
static struct { uint16_t first[3], second[3]; } words = { { 1, 2, 3 }, { 4, 5, 6 } };
static struct { struct item items[3]; struct item *top; uint8_t depth; } ring = {
    { { 1, &ring.items[1] }, { 2, &ring.items[2] }, { 4, &ring.items[0] } }, &ring.items[2], 7
};

static uint16_t weigh(const struct item *from, const struct item *to)
{
    uint16_t sum = 0;

    while (from != to)
        sum += (--to)->weight;
    return sum;
}

static int walks_stop_at_the_end(void)
{
    struct item *it;
    uint8_t n = 0;

    for (it = walked.items; it < walked.items + 8; it++)
        it->weight = 0x100 + six + n++;
    for (it = walked.spare; it != walked.spare + 2; it++)
        walked.count += it->weight;
    return walked.count == 25 && weigh(walked.spare + six - 6, walked.spare + 2) == 0x219;
}

static int bytes_run_across_members(void)
{
    const uint8_t *byte = (const uint8_t *)&summed;
    uint8_t i, sum = 0;

    summed.items[six - 1].tag = 1;
    summed.count = 2;
    summed.totals[six - 4] = 0x408;
    for (i = 0; i < sizeof summed; i++)
        sum += *byte++;
    return sum == 15;
}

static int words_run_across_members(void)
{
    const uint16_t *word = words.first;
    uint16_t sum = 0;
    uint8_t i;

    words.second[six - 6] = 40;
    for (i = 0; i < six; i++)
        sum += *word++;
    return sum == 57;
}

static int blocks_cover_every_member(void)
{
    cleared.items[six - 2].weight = cleared.totals[six - 3] = cleared.count = 9;
    memcpy(&copied, &cleared, sizeof copied);
    memset(&cleared, six, sizeof cleared);
    return copied.items[six - 2].weight == 9 && copied.totals[six - 3] == 9 && copied.count == 9 &&
           cleared.spare[six - 5].weight == 0x606 && cleared.totals[six - 3] == 0x606 &&
           cleared.end == 6;
}

static int text_ends_in_the_next_member(void)
{
    memset(printed.note, 'a', six - 2);
    printed.count = 1;
    printed.end = six - 6;
    return strlen(printed.note) == 4;
}

static int initialisers_point_inside(void)
{
    uint16_t sum = 0;

    for (; ring.depth > six - 6; ring.depth--) {
        sum += ring.top->weight;
        ring.top = ring.top->partner;
    }
    return sum == 18;
}

int main(void)
{
    return !walks_stop_at_the_end() | !bytes_run_across_members() << 1 |
           !words_run_across_members() << 2 | !blocks_cover_every_member() << 3 |
           !text_ends_in_the_next_member() << 4 | !initialisers_point_inside() << 5;
}
