/* A memmove that opens or closes a gap becomes a loop, which must run in the right direction. */
#include <stdint.h>
#include <string.h>

struct entry {
    uint16_t key;
    const char *name;
    uint8_t tag;
};

static volatile uint8_t one = 1;
static struct entry entries[6];
static uint8_t count;
static uint16_t words[8] = { 0x101, 0x202, 0x303, 0x404, 0x505, 0x606, 0x707, 0x808 };
static uint16_t ragged[4] = { 0x0201, 0x0403, 0x0605, 0x0807 };

static void insert(uint8_t at, uint16_t key, const char *name)
{
    memmove(&entries[at + 1], &entries[at], (count - at) * sizeof entries[0]);
    entries[at].key = key;
    entries[at].name = name;
    entries[at].tag = count++;
}

static void drop(uint8_t at)
{
    count--;
    memmove(entries + at, entries + at + 1, (count - at) * sizeof entries[0]);
}

static int keeps_a_list(void)
{
    insert(one - 1, 300, "c");
    insert(one - 1, 100, "a");
    insert(one, 200, "b");
    insert(one + 2, 400, "d");
    if (entries[one + 1].key != 300 || *entries[one].name != 'b' || entries[one + 2].tag != 3)
        return 0;
    drop(one + 2);
    drop(one - 1);
    return count == 2 && entries[one - 1].key == 200 && *entries[one].name == 'c' && entries[one + 1].key == 300;
}

static int moves_within_a_member(void)
{
    static struct { uint8_t before; struct entry entries[3]; uint8_t count; } list = {
        7, { { 10 }, { 20 }, { 30 } }, 3
    };

    list.count -= one;
    memmove(&list.entries[0], &list.entries[1], list.count * sizeof list.entries[0]);
    return list.before == 7 && list.count == 2 && list.entries[one].key == 30 && list.entries[one - 1].key == 20;
}

static int moves_words_by_several(void)
{
    memmove(words + 3, words, (one + 4) * 2);
    if (words[one + 1] != 0x303 || words[one + 2] != 0x101 || words[one + 6] != 0x505)
        return 0;
    memmove(words, words + 2, (one + 5) * 2);
    return words[one - 1] == 0x303 && words[one + 4] == 0x505 && words[one + 5] == 0x404;
}

static int moves_parts_of_words(void)
{
    memmove(ragged + 1, ragged, 2 * one + 1);
    memmove((char *)ragged + 1, ragged, 2 * one);
    return ragged[0] == 0x0101 && ragged[one] == 0x0202 && ragged[one + 1] == 0x0603;
}

int main(void)
{
    if (!keeps_a_list())
        return 1;
    if (!moves_words_by_several())
        return 2;
    if (!moves_within_a_member())
        return 3;
    return moves_parts_of_words() ? 0 : 4;
}
