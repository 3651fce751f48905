// Values that are stored and then replaced when a test fails, with and without a reader between.
static volatile int one = 1;
static struct timer { int left, level; } timers[3];
static int phase, seen, peeked, lowest, cells[4];

static void peek(void) { if (peeked < lowest) lowest = peeked; }

static void tick(struct timer* t)
{
    if (--t->left < 0)
        t->left = 9;
    t->level += 100;
    if (t->level > 255)
        t->level = 0;
}

static void step(int i)
{
    if (++phase == 7)
        phase = 0;
    peeked -= 300;
    if (peeked < 0) {
        peek();
        if (one == 2)
            peek();
        peeked = 5;
    }
    seen += 200;
    if (seen > 255 && one == 2)
        seen = 0;
    cells[i & 3] += 200;
    if (cells[i & 3] > 255)
        cells[(i + one) & 3] = 0;
}

int main(void)
{
    int i;

    for (i = 0; i < 20; ++i) {
        tick(&timers[i & one]);
        step(i);
        if (i == 10 * one)
            step(i);
    }
    if (timers[one].left != 0 || timers[one].level != 100 || phase != 0)
        return 1;
    if (lowest != -300 || seen != 4200)
        return 2;
    return cells[0] + cells[1] + cells[2] + cells[3] != 2600;
}
