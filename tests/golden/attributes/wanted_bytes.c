// run: --passes=promote,clean-up,mark-private,bound-subscripts,unwanted-bytes,whole-program,narrow-interfaces,narrow,clean-up --emit=ir
// No range bounds `next`, but only its low byte is ever wanted, by way of `marks` too.
volatile unsigned char port;
static unsigned char script[100];
static int next, marks[4];

static void play(void)
{
    marks[port & 3] = next;
    script[next++] = port;
    if (port)
        next = marks[port & 3];
}

int main(void)
{
    while (port)
        play();
    return script[port];
}
