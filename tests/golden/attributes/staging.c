// run: --remarks -O3 --passes=promote,clean-up,mark-private,stage,clean-up --emit=ir
// The loop works on a copy of the four bytes that `stir` reaches.
volatile unsigned char port;
static unsigned char data[64];

static void stir(unsigned char* block)
{
    block[0] += block[3];
    block[3] ^= block[1] + block[2];
}

int main(void)
{
    unsigned char* block = data + port;
    unsigned char round;

    for (round = 0; round < 50; ++round)
        stir(block);
    return data[7];
}
