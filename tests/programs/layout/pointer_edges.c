/* Null, one before the start and one past the end stay distinct, at every size near a byte's. */
#include <stddef.h>
#include <stdint.h>

static volatile uint8_t one = 1;

#define CHECK_POOL(N) \
    struct node##N { \
        struct node##N *next; \
        uint16_t value; \
    }; \
    static struct node##N pool##N[N], *head##N; \
    static int check##N(void) \
    { \
        struct node##N *p; \
        uint16_t count = 0; \
        if (head##N != NULL || pool##N[one].next != NULL) \
            return 1; \
        for (p = pool##N; p < pool##N + N; p++) { \
            p->value = p - pool##N; \
            p->next = head##N; \
            head##N = p; \
        } \
        if (p == NULL || p - pool##N != N || p[-1].value != N - 1) \
            return 2; \
        for (p = head##N; p != NULL; p = p->next) \
            if (p->value != N - ++count) \
                return 3; \
        for (p = head##N; p >= pool##N; p--) \
            count--; \
        if (count != 0 || p == NULL || p[1].value != 0 || pool##N - p != 1) \
            return 4; \
        for (p = pool##N; p < pool##N + N; p += 7) \
            count++; \
        return count != (N + 6) / 7 ? 5 : 0; \
    }

CHECK_POOL(3)
CHECK_POOL(100)
CHECK_POOL(247)
CHECK_POOL(248)
CHECK_POOL(254)
CHECK_POOL(255)
CHECK_POOL(256)
CHECK_POOL(300)

struct pair {
    uint8_t low, high;
};
static struct pair pairs[20];

/* Pointers to different fields of one array are ordered as their addresses are. */
static int check_fields(void)
{
    uint8_t *low = &pairs[one].low, *high = &pairs[one].high, *next = &pairs[one + 1].low;

    return !(low < high && high < next && !(high <= low) && next > high && next - high == 1);
}

static uint8_t sieve[200];

/* The step that ends a walk may go far beyond the end. */
static int check_long_steps(void)
{
    uint8_t *p, step = 149 + one, count = 0;

    for (p = sieve; p < sieve + sizeof sieve; p += step)
        count += ++*p;
    return count != 2;
}

int main(void)
{
    return check3() | check100() | check247() | check248() | check254() | check255() | check256() |
           check300() | check_fields() << 3 | check_long_steps() << 4;
}
