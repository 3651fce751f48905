/* Chains of tests become switches, and switches tables. Each is checked against plain data. */
static volatile int zero;
static int x, y, calls;

static int weight(int key)
{
    switch (key) {
    case 250: return 300;
    case 251: case 257: return 9;
    case 252: return -4;
    case 253: calls++; return 7;
    case 255: return 1;
    case 256: return 2;
    default: return -1;
    }
}

static void step(unsigned char direction)
{
    switch (direction) {
    case 0: x += 1; y += 300; break;
    case 1: x += -2; y += 5; break;
    case 2: x += 40; y += 6; break;
    case 3: x += 7; y += -7; break;
    case 4: y += 1; x += 1; break;
    }
}

static char class_of(signed char c)
{
    char class = 0;

    if (c == -3) class = 5;
    else if (c == 1) class = 6;
    else if (c == -1 || c == 2) class = 7;
    else if (c == 0) class = 0;
    else if (c == 4) class = 9;
    else if (c == 1) class = 10;
    else if (c == 3) class = 11;
    return class;
}

int main(void)
{
    static const int weights[] = { -1, 300, 9, -4, 7, -1, 1, 2, 9, -1 };
    static const char classes[] = { 0, 5, 0, 7, 0, 6, 7, 11, 9, 0 };
    int i;

    for (i = 0; i < 10; i++) {
        if (weight(249 + i + zero) != weights[i] || weight(-7 + i + zero) != -1)
            return 1;
        if (class_of(i - 4 + zero) != classes[i])
            return 2;
        step(i + zero);
    }
    return x == 47 && y == 305 && calls == 1 ? 0 : 3;
}
