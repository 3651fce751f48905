/* A pooled search tree, walked through pointers to its links and to its root. */
#include <stddef.h>
#include <stdint.h>

#define NODES 40

struct node {
    int key;
    struct node *left, *right;
};

static volatile uint8_t seed = 7;
static struct node pool[NODES], *spare, *root;

static struct node **find(int key)
{
    struct node **link = &root;

    while (*link != NULL && (*link)->key != key)
        link = key < (*link)->key ? &(*link)->left : &(*link)->right;
    return link;
}

static void add(int key)
{
    struct node **link = find(key), *n = spare;

    spare = n->left;
    n->key = key;
    n->left = n->right = NULL;
    *link = n;
}

static void drop(int key)
{
    struct node **link = find(key), *n = *link;

    if (n->left != NULL && n->right != NULL) {
        for (link = &n->right; (*link)->left != NULL; link = &(*link)->left)
            ;
        n->key = (*link)->key;
        n = *link;
    }
    *link = n->left != NULL ? n->left : n->right;
    n->left = spare;
    spare = n;
}

static int expected, step;

static int in_order(const struct node *n)
{
    if (n == NULL)
        return 1;
    if (!in_order(n->left) || n->key != expected)
        return 0;
    expected += step;
    return in_order(n->right);
}

int main(void)
{
    uint8_t i;

    for (i = 0; i < NODES; i++) {
        pool[i].left = spare;
        spare = &pool[i];
    }
    for (i = 0; i < NODES; i++)
        add((i * seed + 11) % NODES * 100 - 2000);
    expected = -2000;
    step = 100;
    if (spare != NULL || !in_order(root) || expected != 2000)
        return 1;

    for (i = 1; i < NODES; i += 2)
        drop(i * 100 - 2000);
    expected = -2000;
    step = 200;
    return in_order(root) && expected == 2000 ? 0 : 2;
}
