// run: --passes=promote,clean-up,mark-private,memory,program-values,narrow-interfaces,narrow,clean-up --emit=ir
// Nothing reads the -1 or the 40, so both variables fit a byte.
volatile int port;
static int timer, column;

static void tick(void)
{
    if (--timer < 0)
        timer = 50;
    if (++column == 40)
        column = 0;
}

int main(void)
{
    while (port)
        tick();
    return timer + column;
}
