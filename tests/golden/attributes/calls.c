// run: --remarks -O3 --passes=promote,clean-up,mark-private,tail-recursion,specialise,direct-calls,clean-up --emit=ir
// An array's address is built into a copy, a call through a pointer becomes a choice, and
// recursion becomes a loop.
volatile unsigned char port;
static unsigned char left[40], right[40];

static void send(const unsigned char* from)
{
    unsigned char i;
    for (i = 0; i < 40; ++i)
        port = from[i];
}

static unsigned triangle(unsigned n) { return n ? n + triangle(n - 1) : 0; }
static unsigned twice(unsigned n) { return n * 2; }

int main(void)
{
    send(left);
    send(right);
    return (port ? triangle : twice)(port);
}
