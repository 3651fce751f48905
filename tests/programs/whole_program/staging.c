// Loops that work on a block behind a pointer, some of which may use a copy of it and some not.
static unsigned char data[64], other[8];
static volatile unsigned char eight = 8, zero;

#define MIX(p, q)                                                                                  \
    for (round = 0; round < 20; ++round)                                                           \
        for (i = 0; i < 8; ++i)                                                                    \
            p[i] += (p[i] >> 1) + q;

static void stir(unsigned char* p)
{
    unsigned char i;
    for (i = 0; i < 8; ++i)
        p[i] = p[i] * 3 + p[7 - i];
}

static void alone(unsigned char* p)
{
    unsigned char round;
    for (round = 0; round < 20; ++round) {
        stir(p);
        p[0] += round;
        stir(p);
    }
}

static void with_alias(unsigned char* p, const unsigned char* q)
{
    unsigned char round, i;
    MIX(p, q[i]);
}

static unsigned char peek(void) { return data[9] + data[zero]; }

static void with_reader(unsigned char* p)
{
    unsigned char round, i;
    MIX(p, peek());
}

static void leaves_early(unsigned char* p, unsigned char rounds)
{
    unsigned char i;
    do {
        for (i = 0; i < 8; ++i)
            p[i] ^= p[7 - i] + rounds;
        if (p[3] == 77)
            return;
    } while (--rounds);
}

// The same work through volatile pointers, which nothing may cache.
static volatile unsigned char model[64], model_other[8];

static void model_stir(volatile unsigned char* p)
{
    unsigned char i;
    for (i = 0; i < 8; ++i)
        p[i] = p[i] * 3 + p[7 - i];
}

static void run_model(volatile unsigned char* p)
{
    unsigned char round, i;
    for (round = 0; round < 20; ++round) {
        model_stir(p);
        p[0] += round;
        model_stir(p);
    }
    MIX(p, model[i + 4]);
    MIX(p, (unsigned char)(model[9] + model[0]));
    for (round = 40; round != 0; --round) {
        for (i = 0; i < 8; ++i)
            p[i] ^= p[7 - i] + round;
        if (p[3] == 77)
            break;
    }
}

static void run(unsigned char* p)
{
    alone(p);
    with_alias(p, data + 4);
    with_reader(p);
    leaves_early(p, 40);
}

int main(void)
{
    unsigned char i;

    for (i = 0; i < 64; ++i)
        model[i] = data[i] = i * eight + i;
    for (i = 0; i < 64; i += eight) {
        run(data + i);
        run_model(model + i);
    }
    run(other);
    run_model(model_other);
    for (i = 0; i < 64; ++i)
        if (model[i] != data[i] || model_other[i & 7] != other[i & 7])
            return 1;
    return 0;
}
