// run: -O3 --passes=promote,clean-up,mark-private,sign-planes,dead-code --emit=ir
static volatile unsigned char port;
static const signed char steps[4] = {1, 0, -1, 0};
static int x;

int main(void)
{
    x += steps[port & 3];
    return x;
}
