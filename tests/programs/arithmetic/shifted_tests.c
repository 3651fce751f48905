/* A test of a shifted value may look at the unshifted one. Each is checked against the same test
   made through a volatile, where nothing can be rewritten. */
#include "../check.h"

static volatile int in, other, held;
static volatile unsigned char seen;
static unsigned char widths[4];

#define OPAQUE(value) (held = (value), held)

static int compare(int a, int b)
{
    const int x = OPAQUE(in >> 4), y = OPAQUE(other >> 4);
    const unsigned u = OPAQUE((unsigned)in >> 3), v = OPAQUE((unsigned)other >> 3);
    CHECK(((unsigned)(a >> 4) < 16) == ((unsigned)x < 16));
    CHECK(((unsigned)(b >> 4) > 0xFF00u) == ((unsigned)y > 0xFF00u));
    a = in, b = other;
    CHECK((a >> 4 == b >> 4) == (x == y));
    CHECK(((unsigned)a >> 3 != (unsigned)b >> 3) == (u != v));
    a = in, b = other;
    CHECK(((unsigned)a >> 3 == 33) == (u == 33));
    CHECK(((unsigned)b >> 3 == 0x2000) == (v == 0x2000));
    return 0;
}

static int isOnScreen(int position)
{
    const int x = position >> 4;
    if (x < 0 || x > 255)
        return 0;
    seen = x;
    return 1;
}

static int isInside(int distance, unsigned char which)
{
    return distance >= 0 && distance < widths[which & 3];
}

static int isInsideBackwards(int distance, unsigned char which)
{
    return distance < 200 && (widths[which & 3] != 1 && distance >= 0);
}

static int isNear(int distance) { return !(distance < -16 || distance > 15); }

static int isNearBackwards(long distance) { return distance < -1 && distance >= -4096; }

int main(void)
{
    static const int edges[] = {-32767 - 1, -4097, -4096, -4080, -256, -17, -16, -1,   0,    7,    15,
                                16,         199,   200,   255,   256,  264, 271, 272, 4095, 4096, 32767};
    unsigned char i, j;
    for (i = 0; i < 4; ++i)
        widths[i] = OPAQUE(85 * i);
    for (i = 0; i < sizeof edges / sizeof *edges; ++i) {
        in = edges[i];
        CHECK(isOnScreen(in) == (in >= 0 && in < 4096));
        CHECK(isNear(in) == (OPAQUE(in >> 4) == 0 || held == -1));
        CHECK(isNearBackwards(in) == (OPAQUE(in >> 12) == -1 && in != -1));
        for (j = 0; j < sizeof edges / sizeof *edges; ++j) {
            other = edges[j];
            CHECK(compare(in, other) == 0);
            CHECK(isInside(in, j) == (in >= 0 && in < OPAQUE(85 * (j & 3))));
            CHECK(isInsideBackwards(in, j) == (in >= 0 && in < 200));
        }
    }
    return 0;
}
