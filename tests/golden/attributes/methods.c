// run: --remarks --passes=promote,clean-up,inline-small,clean-up,mark-private,number-functions -S -o /dev/null
// Each method sees only the objects of its own class. Otherwise `weigh` would seem to read the
// address in `action` as a number, and `ring` could then run in an interrupt.
volatile unsigned char port;
struct thing { const struct methods* methods; };
struct methods { int (*use)(struct thing*); };
struct crate { struct thing base; int weight; };
struct bell { struct thing base; void (*action)(void); };

static int weigh(struct thing* self) { return ((struct crate*)self)->weight++; }
static int press(struct thing* self) { ((struct bell*)self)->action(); return 0; }
static void ring(void) { port = 1; }
static void buzz(void) { port = 2; }
static const struct methods ofCrates = {weigh}, ofBells = {press};

static struct crate crate;
static struct bell bell;
static struct thing* things[2];
static unsigned char count;

static void create(struct thing* self, const struct methods* methods)
{
    self->methods = methods;
    things[count++] = self;
}

int main(void)
{
    unsigned char i = port;
    create(&crate.base, &ofCrates);
    create(&bell.base, &ofBells);
    bell.action = port ? ring : buzz;
    return things[i]->methods->use(things[i]);
}
