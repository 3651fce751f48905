// Integers whose high bytes matter only sometimes, or only by a roundabout way.
static volatile int three = 3, large = 0x1234;
static unsigned char table[200];
static int position, saved[4], depth, compared, carried;
static union { int whole; unsigned char bytes[2]; } punned;
static struct { int value; } copied[2];

static int step(int by) { return position += by; }
static void save(void) { saved[depth++] = position; }
static void restore(void) { position = saved[--depth]; }
static unsigned char low(long value) { return value + 1; }
static unsigned char shifted(int value) { return value >> 4; }

int main(void)
{
    unsigned char i, sum = 0;

    for (i = 0; i < 200; ++i)
        table[i] = i;
    for (i = 0; i < three; ++i) {
        save();
        step(large);
        step(-large);
        sum += table[step(three * 10)];
    }
    restore();
    if (sum != 180 || table[position] != 60)
        return 1;

    for (i = 0; i < three; ++i) {
        compared += large;
        carried -= large;
        punned.whole += large;
        copied[i & 1].value = large + i;
    }
    copied[1] = copied[0];
    if ((unsigned char)compared != 0x9c || compared < 0x3000)
        return 2;
    if (shifted(carried) != 0x96 || shifted(large) != 0x23 || punned.bytes[1] != 0x36)
        return 3;
    if (low(large) != 0x35 || low(-three) != 0xfe || copied[three & 1].value >> 8 != 0x12)
        return 4;
    return 0;
}
