/* Long jumps pass over entries into a file that knows nothing of them, and over moves of the
   hardware stack. Each result must equal that of a plain loop. */
#include <setjmp.h>

unsigned walk(unsigned char tag, unsigned depth);
unsigned dive(unsigned depth);

static jmp_buf handler;
static unsigned catch_at, throw_at, dive_depth;
static unsigned char is_caught;

static unsigned attempt(unsigned depth)
{
    is_caught = 1;
    if (setjmp(handler))
        return 99;
    return dive_depth ? dive(dive_depth) : walk(3, depth + 1);
}

unsigned step(unsigned depth)
{
    if (depth == throw_at)
        longjmp(handler, 1);
    return depth == catch_at ? attempt(depth) : walk(3, depth + 1);
}

unsigned bottom(void)
{
    if (is_caught)
        longjmp(handler, 1);
    return attempt(0);
}

static int walks_right(unsigned caught, unsigned thrown)
{
    unsigned expected = 99, depth = caught + 1;
    while (depth--)
        expected = (expected ^ depth) + 3;
    catch_at = caught;
    throw_at = thrown;
    dive_depth = 0;
    return walk(3, 0) == expected;
}

static int dives_right(unsigned caught, unsigned thrown)
{
    unsigned expected = 99, depth;
    for (depth = 0; depth <= caught; ++depth)
        expected = (expected ^ (expected >> 3)) + depth;
    is_caught = 0;
    dive_depth = thrown - caught;
    return dive(caught) == expected;
}

int main(void)
{
    unsigned caught;
    for (caught = 0; caught < 70; caught += 7)
        if (!walks_right(caught, caught + 1) || !walks_right(caught, 80))
            return 1;
    for (caught = 0; caught < 120; caught += 17)
        if (!dives_right(caught, caught + 1) || !dives_right(caught, 150))
            return 2;
    return 0;
}
