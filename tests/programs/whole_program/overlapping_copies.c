// Copies within one array must not make the analysis follow each byte to each place.
#include <string.h>

static unsigned char bytes[387];

int main(void)
{
    unsigned i;

    bytes[0] = bytes[386] = 255;
    for (i = 0; i < 384; ++i)
        bytes[i + 1] = i;
    memmove(bytes + 2, bytes + 1, 384);
    memmove(bytes + 1, bytes + 2, 384);
    for (i = 0; i < 384; ++i)
        if (bytes[i + 1] != (unsigned char)i)
            return 1;
    return bytes[0] != 255 || bytes[386] != 255;
}
