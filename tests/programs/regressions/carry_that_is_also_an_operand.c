/* Three times a truth value is that value rotated with itself, so it is needed in A and in the carry at once. */
#include <stdlib.h>

static volatile unsigned samples[] = {0, 999, 1000, 60000U};
static volatile unsigned char result;

static void triple(unsigned x) { result = (x < 1000) * 3 + 7; }
static void (*volatile run)(unsigned) = triple;

int main(void)
{
    for (unsigned char i = 0; i < 4; ++i) {
        run(samples[i]);
        if (result != (i < 2 ? 10 : 7))
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
