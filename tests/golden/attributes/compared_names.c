// run: --passes=promote,clean-up,mark-private --emit=ir
// `compare` may seem to read the addresses beside the names, but gives none away. So the commands
// cannot run in an interrupt, and `total` is private.
volatile unsigned char port;
static char typed[4];
static unsigned char total;
static void add(void) { total += port; }
static void show(void) { port = total; }
static const struct { char name[4]; void (*run)(void); } commands[] = {{"add", add}, {"out", show}};

static int compare(const char* a, const char* b)
{
    while (*a && *a == *b)
        ++a, ++b;
    return *a - *b;
}

int main(void)
{
    unsigned char i;
    while (port) {
        typed[port] = port;
        for (i = 0; i < 2; ++i)
            if (compare(commands[i].name, typed) == 0)
                commands[i].run();
    }
    return 0;
}
