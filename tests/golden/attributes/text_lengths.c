// run: --remarks -O3 --passes=promote,clean-up,mark-private,tables,dead-code,dead-globals --emit=ir
#include <string.h>
volatile unsigned char port;
static const char* const words[] = {"if", "while", "return", "for"};

int main(void)
{
    unsigned char i;
    for (i = 0; i < 4; ++i)
        port = strlen(words[i]);
    return 0;
}
