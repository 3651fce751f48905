/* Names neither setjmp nor longjmp. */
unsigned step(unsigned depth);
unsigned bottom(void);

unsigned walk(unsigned char tag, unsigned depth)
{
    return (step(depth) ^ depth) + tag;
}

unsigned dive(unsigned depth)
{
    unsigned below = depth ? dive(depth - 1) : bottom();
    return (below ^ (below >> 3)) + depth;
}
