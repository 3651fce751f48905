// run: -t c64 --passes=promote,clean-up,mark-private --print=attributes
// A Commodore's `n` is ASCII's `N`. The library writes through its argument, which is no string.
#include <stdio.h>

static int width;
static char name[8];

int main(void) {
    printf("id%n %s", &width, name);
    return width;
}
