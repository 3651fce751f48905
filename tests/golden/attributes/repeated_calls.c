// run: --remarks --passes=promote,clean-up,mark-private,reuse-calls --emit=ir
#include <string.h>

volatile unsigned char port;
static char text[20];

int main(void)
{
    unsigned i;

    text[0] = port;
    for (i = 0; i < strlen(text); ++i)
        port = text[i];
    return 0;
}
