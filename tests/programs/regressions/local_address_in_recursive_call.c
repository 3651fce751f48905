/* Saving values round a recursive call moves the C stack pointer, which the address of a local is made from. */
typedef unsigned Walk(const unsigned *above, unsigned char depth);
static Walk walk;
static Walk *volatile again = walk;

static unsigned walk(const unsigned *above, unsigned char depth)
{
    unsigned here = *above + 100;
    return depth == 0 ? here : again(&here, depth - 1) ^ *above ^ depth;
}

int main(void)
{
    static const unsigned start = 1;
    return again(&start, 2) != (301 ^ 101 ^ 1 ^ 1 ^ 2);
}
