/* The fields of a float. This text goes ahead of the files that take floats apart. */
#include <float.h>
#include <math.h>
#include <stdint.h>

#define SIGN          0x80000000UL
#define INFINITY_BITS 0x7F800000UL
#define LEADING_ONE   0x00800000UL
#define BIAS          127

/* Written exactly, a float or a number halfway between two has at most this many digits from its
   first to its last that is not zero, and this many bytes after its binary point. */
enum { MOST_DIGITS = 113, FRACTION_BYTES = 19 };

typedef union {
    double number;
    uint32_t bits;
} Pun;

static uint32_t bits_of(double x) { return ((Pun){.number = x}).bits; }
static double from_bits(uint32_t bits) { return ((Pun){.bits = bits}).number; }
static uint8_t exponent_field(double x) { return (uint8_t)((uint16_t)(bits_of(x) >> 16) >> 7); }
static uint8_t is_finite(double x) { return exponent_field(x) != 255; }
static uint8_t is_zero(double x) { return (bits_of(x) & ~SIGN) == 0; }
static uint8_t is_nan(double x) { return (bits_of(x) & ~SIGN) > INFINITY_BITS; }

/* The 24-bit mantissa of a finite number that is not zero, and the exponent of its leading one. */
static uint32_t unpack(double x, int *exponent)
{
    uint32_t mantissa = bits_of(x) & (LEADING_ONE - 1);

    *exponent = exponent_field(x) - BIAS;
    if (exponent_field(x) != 0)
        return mantissa | LEADING_ONE;
    while (!((mantissa <<= 1) & LEADING_ONE))
        --*exponent;
    return mantissa;
}
