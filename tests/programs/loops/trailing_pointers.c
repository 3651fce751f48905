/* A loop that keeps `previous` runs two iterations at a time, and may leave from either. */
#include <stdlib.h>
#include "../check.h"

struct node { struct node* next; int key; };
static struct node* first;
static volatile unsigned char step = 37;

static void insert(struct node* added)
{
    struct node *previous = NULL, *at = first;
    while (at != NULL && at->key < added->key) {
        previous = at;
        at = at->next;
    }
    added->next = at;
    *(previous != NULL ? &previous->next : &first) = added;
}

static unsigned fibonacciAbove(unsigned limit)
{
    unsigned low = 0, high = 1;
    while (high <= limit) {
        const unsigned sum = low + high;
        low = high;
        high = sum;
    }
    return high - low;
}

int main(void)
{
    int key;
    unsigned total = 0;
    const struct node* at;
    for (key = 0; key < 200; ++key) {
        struct node* added = malloc(sizeof *added);
        added->key = key * step % 200;
        insert(added);
        total += fibonacciAbove(key + step);
    }
    for (key = 0, at = first; at != NULL; at = at->next)
        CHECK(at->key == key++);
    CHECK(key == 200);
    CHECK(total == 13056);
    return 0;
}
