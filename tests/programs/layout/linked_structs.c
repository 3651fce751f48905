/* A struct that is reached only through a pointer in another struct stays whole. */
#include "../check.h"

struct node {
    unsigned char tag[3];
    int total;
    struct node *next;
};

static struct node last = {{1}, 2, &last};
static struct node n6 = {{0}, 60, &last}, n5 = {{0}, 50, &n6}, n4 = {{0}, 40, &n5};
static struct node n3 = {{0}, 30, &n4}, n2 = {{0}, 20, &n3}, first = {{0}, 10, &n2};
static volatile unsigned char steps = 8;

int main(void)
{
    struct node *node = &first;
    unsigned char i;

    for (i = 0; i < steps; ++i, node = node->next)
        node->total += 3;
    CHECK(n2.total == 23);
    CHECK(n6.total == 63);
    CHECK(last.total == 8);
    return 0;
}
