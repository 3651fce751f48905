/* A pooled sorted list as people write it. The other list_* files compute the same exit status. */
#include <stddef.h>
#include <stdint.h>

#define COUNT 48

struct node {
    struct node *next;
    uint16_t due;
};

static volatile uint8_t seed = 37;
static struct node pool[COUNT], *spare, *queue;

static void insert(uint16_t due)
{
    struct node *n = spare, **link = &queue;

    spare = n->next;
    while (*link != NULL && (*link)->due <= due)
        link = &(*link)->next;
    n->due = due;
    n->next = *link;
    *link = n;
}

static uint16_t take(void)
{
    struct node *n = queue;

    queue = n->next;
    n->next = spare;
    spare = n;
    return n->due;
}

int main(void)
{
    struct node *n;
    uint16_t now = 0;
    uint8_t round, delay = seed;

    for (n = pool; n < pool + COUNT; n++) {
        n->next = spare;
        spare = n;
    }
    for (round = 0; round < 250; round++) {
        while (spare != NULL)
            insert(now + (delay += 59));
        now = take();
    }
    return (uint8_t)now;
}
