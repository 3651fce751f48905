// run: --passes=promote,clean-up,mark-private,split-planes --remarks --emit=ir -o /dev/null
#include <unistd.h>

struct item { char tag; int value; };
static struct item written[8], summed[8], exposed[8], fine[8];
static union { char *pointer; unsigned number; } mixed[8];
static volatile unsigned char i;
static char letter;

int main(void)
{
    unsigned char sum = 0, *byte;

    written[i].value = summed[i].value = exposed[i].value = fine[i].value = 1;
    write(1, written, sizeof written);
    for (byte = (unsigned char *)summed; byte < (unsigned char *)(summed + 8); byte++)
        sum += *byte;
    mixed[i].pointer = &letter;
    return sum + (unsigned)exposed + fine[i].value + mixed[i].number * 3;
}
// The result depends on addresses.
