// run: --passes=promote,clean-up,mark-private --print=attributes
// run: --passes=promote,clean-up,whole-program,whole-program --emit=ir
// run: --passes=promote,clean-up,whole-program,whole-program --emit=ir --step-limit 1
// `level` stays 1 because nothing calls `raise`, and nothing calls `raise` because it stays 1.
volatile unsigned char port;
static unsigned char level = 1;

static void raise(void) { level += port; }

int main(void)
{
    while (port)
        if (level != 1)
            raise();
    return level;
}
