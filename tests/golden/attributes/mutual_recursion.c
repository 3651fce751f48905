// run: --passes=promote,clean-up,mark-private --print=attributes
// run: --passes=promote,clean-up,whole-program,whole-program --emit=ir
// `mode` is 3 in each function only if it is in the other, and `unused` is dead likewise.
volatile unsigned char port;

static int odd(unsigned char n, int mode, int unused);

static int even(unsigned char n, int mode, int unused)
{
    port = n;
    return n ? odd(n - 1, mode, unused + 1) : mode;
}

static int odd(unsigned char n, int mode, int unused)
{
    return n ? even(n - 1, mode, unused * 2) : mode;
}

int main(void) { return even(port, 3, port); }
