/* One link addresses buckets and nodes alike, and the library reads and writes each node's name. */
#include <stdio.h>
#include <string.h>

struct symbol {
    int value;
    char name[6];
    struct symbol *next;
};

static volatile unsigned char count = 40;
static struct symbol pool[40], *buckets[8] = { NULL, NULL, &pool[39] };

static struct symbol **link_to(const char *name)
{
    struct symbol **link = &buckets[(name[1] + name[2]) % 8];

    while (*link != NULL && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    return link;
}

int main(void)
{
    char name[6];
    unsigned char i;
    int sum = 0;

    if (buckets[count - 38] != &pool[39])
        return 1;
    memset(buckets, 0, sizeof buckets);
    for (i = 0; i < count; i++) {
        sprintf(pool[i].name, "n%d", i * 21);
        pool[i].value = 300 + i;
        strcpy(name, pool[i].name);
        *link_to(name) = &pool[i];
    }
    for (i = 0; i < count; i += 2) {
        struct symbol **link;

        sprintf(name, "n%d", i * 21);
        link = link_to(name);
        *link = (*link)->next;
    }
    for (i = 0; i < 8; i++) {
        const struct symbol *each;

        for (each = buckets[i]; each != NULL; each = each->next)
            sum += each->value + strlen(each->name + 1);
    }
    return sum == 20 * 320 + 58 ? 0 : 2;
}
