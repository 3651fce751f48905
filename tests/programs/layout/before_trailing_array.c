/* The subscript of a struct's last array may leave it in either direction. */
// options: -w
struct { unsigned char head[4], tail[4]; } named, passed;
volatile int back = -2;

static unsigned char before(const unsigned char* tail) { return tail[back]; }

int main(void)
{
    int i;
    for (i = 0; i < 4; ++i) {
        named.head[i] = passed.head[i] = i + back + 10;
        named.tail[i] = passed.tail[i] = back;
    }
    if (named.tail[back] != 10 || named.tail[-1] != 11)
        return 1;
    return before(passed.tail) != 10 ? 2 : 0;
}
