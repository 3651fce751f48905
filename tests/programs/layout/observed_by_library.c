/* Arrays that the library sees keep their layout, and the pointers in them keep their meaning. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct item {
    int weight;
    uint8_t colour;
};

struct entry {
    int key;
    struct item *item;
};

struct letter {
    char first, second;
};

static volatile uint8_t six = 6;
static struct item items[6];
static struct entry entries[6], shifted[6];
static struct letter letters[6];

static int by_weight(const void *a, const void *b)
{
    return ((const struct entry *)a)->item->weight - ((const struct entry *)b)->item->weight;
}

int main(void)
{
    uint8_t i, n = six;

    for (i = 0; i < n; i++) {
        items[i].weight = 600 - 100 * i;
        items[i].colour = i;
        entries[i].key = i;
        entries[i].item = &items[i];
        shifted[i] = entries[i];
        letters[i].first = 'a' + i;
        letters[i].second = i + 1 < n ? '-' : '\n';
    }
    qsort(entries, n, sizeof entries[0], by_weight);
    for (i = 0; i < n; i++)
        if (entries[i].key != n - 1 - i || entries[i].item->colour != n - 1 - i)
            return 1;

    memmove(shifted, shifted + 1, (n - 1) * sizeof shifted[0]);
    for (i = 0; i + 1 < n; i++)
        if (shifted[i].item != &items[i + 1])
            return 2;

    if (write(1, letters, sizeof letters) != 12)
        return 3;
    return strncmp((const char *)letters, "a-b-c-d-e-f\n", 12) != 0 ? 4 : 0;
}
