/* The upper bytes of a wide counter are stepped only on a carry, which may run through them all. */
volatile unsigned long starts[] = {0, 0xF0, 0xFFF0, 0xFFFFF0, 0xFFFFFFF0, 0x7FFFFFF0};
volatile unsigned long seen;
volatile unsigned char is_running = 1;

#define CHECK(type, step)                                          \
    {                                                              \
        type counter = starts[start];                              \
        for (trip = 0; trip < 300 && is_running; ++trip) {         \
            counter += step;                                       \
            seen = counter ^ (counter >> 16 >> 8);                 \
            if (!is_running)                                       \
                counter = seen;                                    \
        }                                                          \
        if (counter != (type)starts[start] + 300ul * step)         \
            return step;                                           \
    }

int main(void)
{
    unsigned char start;
    unsigned trip;
    for (start = 0; start < 6; ++start) {
        CHECK(unsigned long, 1)
        CHECK(unsigned long, 7)
        CHECK(unsigned long, 32)
        CHECK(unsigned long long, 1)
    }
    return 0;
}
