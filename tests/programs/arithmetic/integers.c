/* Multiplies, divides and shifts at every width, against loops that only add and double. */
#include <stdint.h>

static volatile uint8_t rounds = 12;
static uint32_t state = 1;
static uint8_t failures;

static uint32_t random32(void)
{
    state ^= state << 13;
    state ^= state >> 17;
    return state ^= state << 5;
}

/* Of any length, and as often negative as not. */
static uint32_t operand(void)
{
    uint32_t value = random32();
    uint8_t halvings = random32() & 31;

    while (halvings--)
        value >>= 1;
    return state & 0x100 ? -value : value;
}

static uint32_t product(uint32_t a, uint32_t b)
{
    uint32_t sum = 0;

    for (; a != 0; a >>= 1, b <<= 1)
        if (a & 1)
            sum += b;
    return sum;
}

static uint32_t magnitude(int32_t value) { return value < 0 ? -(uint32_t)value : value; }

static void check_unsigned(uint32_t n, uint32_t d, uint32_t quotient, uint32_t remainder)
{
    failures += quotient > n || remainder >= d || product(quotient, d) + remainder != n;
}

static void check_signed(int32_t n, int32_t d, int32_t quotient, int32_t remainder)
{
    check_unsigned(magnitude(n), magnitude(d), magnitude(quotient), magnitude(remainder));
    failures += product(quotient, d) + remainder != n;
}

#define MULTIPLY(type, a, b) (failures += (type)((type)(a) * (b)) != (type)product(a, b))
#define DIVIDE(n, d)         check_unsigned(n, d, (n) / (d), (n) % (d))
#define DIVIDE_SIGNED(n, d)  check_signed(n, d, (n) / (d), (n) % (d))

static void multiply(uint32_t a, uint32_t b)
{
    MULTIPLY(uint8_t, a, (uint8_t)b);
    MULTIPLY(uint16_t, (uint8_t)a, (uint8_t)b);
    MULTIPLY(int16_t, (int8_t)a, (int8_t)b);
    MULTIPLY(int16_t, (int)(a & 127) - 64, (int)(b & 63) - 32);
    MULTIPLY(uint16_t, a, (uint16_t)b);
    MULTIPLY(uint16_t, a & 63, (uint16_t)(a & 63));
    MULTIPLY(uint16_t, a, (uint8_t)b & 7);
    MULTIPLY(int32_t, (int16_t)a, (int16_t)b);
    MULTIPLY(int32_t, (int16_t)a, (uint8_t)b);
    MULTIPLY(uint32_t, a, b);
    MULTIPLY(uint16_t, (uint8_t)a, 40);
    MULTIPLY(int16_t, a, -45);
    MULTIPLY(uint32_t, (uint16_t)a, 10000);
    MULTIPLY(uint32_t, a, 1103515245);
}

static void divide(uint32_t a, uint32_t b)
{
    DIVIDE((uint8_t)a, (uint8_t)b | 1);
    DIVIDE((uint16_t)a, (uint8_t)b | 1);
    DIVIDE((uint16_t)a, (uint16_t)b | 1);
    DIVIDE(a, (uint16_t)b | 1);
    DIVIDE(a, b | 1);
    DIVIDE((uint8_t)a, 10);
    DIVIDE((uint16_t)a, 7);
    DIVIDE((uint16_t)a, 1000);
    DIVIDE(a, 10);
    DIVIDE(60000U, (uint8_t)b | 1);
    DIVIDE_SIGNED((int8_t)a, (int8_t)b | 1);
    DIVIDE_SIGNED((int16_t)a | 1, (int16_t)b | 1);
    DIVIDE_SIGNED((int32_t)a | 1, (int32_t)b | 1);
    DIVIDE_SIGNED((int16_t)a, 16);
    DIVIDE_SIGNED((int16_t)a, -100);
}

static void shift(uint32_t a, uint8_t count)
{
    uint32_t left = a, right = a, bit = 1;
    int32_t signed_right = a;
    uint8_t i;

    for (i = 0; i < count; ++i, left <<= 1, right >>= 1, signed_right >>= 1)
        bit <<= 1;
    failures += a << count != left || a >> count != right || (int32_t)a >> count != signed_right;
    failures += 1UL << count != bit || (a >> count & 1) != (right & 1);
    failures += count < 16 && (uint16_t)a << count != (uint16_t)left;
}

static void long_long(uint32_t a, uint32_t b)
{
    uint64_t n = (uint64_t)random32() << 32 | a, d = (uint64_t)b << (state & 31) | 1;
    int64_t s = n, t = state & 32 ? d : -d;

    failures += n / d * d != n - n % d || n % d >= d || (uint32_t)(n * d) != product(n, d);
    failures += (uint64_t)a * (b | 1) / (b | 1) != a || (n * d + n) != n * (d + 1);
    failures += s % t != 0 && (s % t < 0) != (s < 0);
    failures += (s - s % t) / t != s / t || (s - s % t) % t != 0;
}

int main(void)
{
    uint8_t round;

    for (round = 0; round < rounds && failures == 0; ++round) {
        uint32_t a = operand(), b = operand();

        multiply(a, b);
        divide(a, b);
        shift(a, b & 31);
        long_long(a, b);
    }
    return failures;
}
