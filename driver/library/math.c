/* The common functions of math.h. Each reduces its argument to a short interval, where a short
   polynomial is enough. The coefficients are fitted for the least relative error there. The last of
   each has only eight bits, since multiplying skips the bytes that are zero. */

/* Constants in parts, of which all but the last are short enough to multiply exactly. */
#define LN2_HIGH       0.693145751953125
#define LN2_LOW        1.42860682e-6
#define HALF_PI_HIGH   1.5703125
#define HALF_PI_MIDDLE 4.837512969970703125e-4
#define HALF_PI_LOW    7.54978995e-8

static double power_of_two(int n) { return from_bits((uint32_t)((uint16_t)(n + BIAS) << 7) << 16); }
static int nearest(double x) { return (int)(x + copysign(0.5, x)); }

/* Parts of a number */

int __fpclassify(double x)
{
    if (exponent_field(x) == 0)
        return is_zero(x) ? FP_ZERO : FP_SUBNORMAL;
    return is_finite(x) ? FP_NORMAL : is_nan(x) ? FP_NAN : FP_INFINITE;
}

int __signbit(double x) { return (bits_of(x) & SIGN) != 0; }
double fabs(double x) { return from_bits(bits_of(x) & ~SIGN); }
double copysign(double x, double y) { return from_bits(bits_of(fabs(x)) | (bits_of(y) & SIGN)); }
double fmin(double x, double y) { return x < y || is_nan(y) ? x : y; }
double fmax(double x, double y) { return x > y || is_nan(y) ? x : y; }

double frexp(double x, int *exponent)
{
    uint32_t mantissa;

    *exponent = 0;
    if (is_zero(x) || !is_finite(x))
        return x;
    mantissa = unpack(x, exponent);
    ++*exponent;
    return copysign(from_bits(bits_of(0.5) | (mantissa & ~LEADING_ONE)), x);
}

double ldexp(double x, int exponent)
{
    int own;

    x = frexp(x, &own);
    if (is_zero(x) || !is_finite(x))
        return x;
    exponent = exponent > 400 ? 400 : exponent < -400 ? -400 : exponent;
    exponent += own;
    if (exponent > 128)
        return copysign(INFINITY, x);
    if (exponent < -150)
        return copysign(0, x);
    if (exponent < -125) /* The result is subnormal, and only the last step rounds. */
        return x * power_of_two(exponent + 64) * power_of_two(-64);
    return from_bits(bits_of(x) + (uint32_t)(long)exponent * LEADING_ONE);
}

/* Whole numbers */

double trunc(double x)
{
    uint8_t field = exponent_field(x);

    if (field < BIAS)
        return copysign(0, x);
    if (field >= BIAS + 23)
        return x;
    return from_bits(bits_of(x) & ~((LEADING_ONE - 1) >> (field - BIAS)));
}

double floor(double x)
{
    double whole = trunc(x);

    return whole > x ? whole - 1 : whole;
}

double ceil(double x) { return -floor(-x); }

double round(double x)
{
    double whole = trunc(x);

    return fabs(x - whole) >= 0.5 ? whole + copysign(1, x) : whole;
}

long lround(double x) { return (long)round(x); }

double modf(double x, double *whole)
{
    *whole = trunc(x);
    return copysign(x == *whole ? 0 : x - *whole, x);
}

double fmod(double x, double y)
{
    int x_exponent, y_exponent;
    uint32_t rest, divisor;

    if (!is_finite(x) || is_zero(y) || is_nan(y))
        return NAN;
    if (fabs(x) < fabs(y))
        return x;
    rest = unpack(x, &x_exponent);
    divisor = unpack(y, &y_exponent);
    for (;; rest <<= 1) {
        if (rest >= divisor)
            rest -= divisor;
        if (x_exponent-- == y_exponent)
            return copysign(ldexp(rest, y_exponent - 23), x);
    }
}

/* Roots */

/* Finds the root's first byte a bit at a time, and each of the others by one division, as in
   Zimmermann's method. `rest` is what the root so far leaves of the digits so far. */
double sqrt(double x)
{
    int exponent;
    uint32_t digits, root;
    int32_t rest;
    uint16_t top, found = 0, bit, next;
    uint8_t step;

    if (is_zero(x) || bits_of(x) == INFINITY_BITS)
        return x;
    if (bits_of(x) > INFINITY_BITS)
        return NAN;
    digits = unpack(x, &exponent) << 8;
    if (!(exponent & 1))
        digits >>= 1;
    top = digits >> 16;
    for (bit = 0x4000; bit != 0; bit >>= 2) {
        uint16_t trial = found | bit;

        found >>= 1;
        if (top >= trial) {
            top -= trial;
            found |= bit;
        }
    }
    root = found;
    rest = top;
    for (next = digits, step = 0; step != 2; ++step, next = 0) {
        uint32_t half = ((uint32_t)rest << 8 | next >> 8) >> 1;
        uint16_t more = half / (uint16_t)root, left = half % (uint16_t)root;

        rest = ((uint32_t)left << 9 | (next & 0x1FF)) - (uint32_t)more * more;
        root = (root << 8) + more;
        if (rest < 0)
            rest += 2 * root-- - 1;
    }
    return from_bits(bits_of(power_of_two((exponent >> 1) - 1)) + root + ((uint32_t)rest > root));
}

double hypot(double x, double y)
{
    int exponent;

    if (isinf(x) || isinf(y))
        return INFINITY;
    frexp(fmax(fabs(x), fabs(y)), &exponent);
    x = ldexp(x, -exponent);
    y = ldexp(y, -exponent);
    return ldexp(sqrt(x * x + y * y), exponent);
}

/* Powers and logarithms */

/* e^x - 1, for x within ln(2) / 2 of zero. */
static double exp_series(double x)
{
    double tail = 0.0416684784 + x * (0.00836882927 + x * 0.00138092041);

    return x + x * x * (0.49999994 + x * (0.166665196 + x * tail));
}

/* e^x * 2^scale */
static double scaled_exp(double x, int scale)
{
    int n;

    if (!(fabs(x) < 128))
        return x < 0 ? 0 : x + INFINITY;
    n = nearest(x * M_LOG2E);
    return ldexp(1 + exp_series(x - n * LN2_HIGH - n * LN2_LOW), n + scale);
}

/* 2^(x + y), where x may be large and y is small beside it or is inexact anyway. */
static double exp2_of_sum(double x, double y)
{
    double sum = x + y;
    int n;

    if (!(fabs(sum) < 256))
        return exp(sum);
    n = nearest(sum);
    return ldexp(1 + exp_series((x - n + y) * M_LN2), n);
}

double exp(double x) { return scaled_exp(x, 0); }
double exp2(double x) { return exp2_of_sum(x, 0); }

/* ln(x / 2^exponent), choosing the exponent that brings x nearest to 1. */
static double reduced_log(double x, int *exponent)
{
    double f, s, z;

    x = frexp(x, exponent);
    if (!(x > 0) || !is_finite(x))
        return is_zero(x) ? -INFINITY : x > 0 ? x : NAN;
    if (x < M_SQRT2 / 2) {
        x += x;
        --*exponent;
    }
    f = x - 1;
    s = f / (x + 1);
    z = s * s;
    return f - s * (f - z * (0.666667819 + z * (0.399771661 + z * 0.298828125)));
}

double log(double x)
{
    int n;
    double rest = reduced_log(x, &n);

    return n * LN2_LOW + rest + n * LN2_HIGH;
}

double log2(double x)
{
    int n;
    double rest = reduced_log(x, &n);

    return rest * M_LOG2E + n;
}

double log10(double x)
{
    int n;
    double rest = reduced_log(x, &n);

    return n * 4.60503898e-6 + rest * M_LOG10E + n * 0.301025390625;
}

/* Repeated squaring is exact wherever the result is. */
static double whole_power(double x, uint8_t n)
{
    double product = 1;

    for (; n != 0; n >>= 1, x *= x)
        if (n & 1)
            product *= x;
    return product;
}

static double positive_power(double x, double y)
{
    int n;
    double rest, y_high;

    if (x == 1)
        return 1;
    if (y > 0 && y <= 16 && y == trunc(y))
        return whole_power(x, (uint8_t)y);
    rest = reduced_log(x, &n) * M_LOG2E;
    if (!(fabs(y) < 1024))
        return exp2(y * (n + rest));
    y_high = from_bits(bits_of(y) & ~0xFFUL); /* Its product with n is exact. */
    return exp2_of_sum(y_high * n, (y - y_high) * n + y * rest);
}

double pow(double x, double y)
{
    double magnitude;

    if (is_zero(y))
        return 1;
    if (x < 0 && is_finite(x) && y != trunc(y))
        return NAN;
    magnitude = positive_power(fabs(x), y);
    return signbit(x) && fabs(fmod(y, 2)) == 1 ? -magnitude : magnitude;
}

double cosh(double x)
{
    double half = scaled_exp(fabs(x), -1);

    return half + 0.25 / half;
}

double sinh(double x)
{
    double half, z = x * x;

    if (z < 1)
        return x + x * z * (1.0 / 6 + z * (1.0 / 120 + z * (1.0 / 5040 + z * (1.0 / 362880))));
    half = scaled_exp(fabs(x), -1);
    return copysign(half - 0.25 / half, x);
}

double tanh(double x) { return fabs(x) > 10 ? copysign(1, x) : sinh(x) / cosh(x); }

/* Trigonometry */

/* sin(x + quarters * pi / 2), for x that is not negative. */
static double turned_sine(double x, uint8_t quarters)
{
    double turns, z;
    int n;

    if (!(x < 12000) && is_nan(x = fmod(x, 2 * M_PI)))
        return x;
    n = (int)(x * (1 / M_PI_2) + 0.5);
    if (n != 0) {
        turns = n;
        x = x - turns * HALF_PI_HIGH - turns * HALF_PI_MIDDLE - turns * HALF_PI_LOW;
    }
    quarters += n;
    z = x * x;
    if (quarters & 1)
        x = 1 - z * (0.499998719 - z * (0.0416549072 - z * 0.00135803223));
    else
        x -= x * z * (0.166666612 - z * (0.00833248347 - z * 0.000195503235));
    return quarters & 2 ? -x : x;
}

double sin(double x) { return turned_sine(fabs(x), signbit(x) ? 2 : 0); }
double cos(double x) { return turned_sine(fabs(x), 1); }
double tan(double x) { return sin(x) / cos(x); }

double atan(double x)
{
    double t = fabs(x), base = 0, z, tail;

    if (t > 1 + M_SQRT2) {
        base = M_PI_2;
        t = -1 / t;
    } else if (t > M_SQRT2 - 1) {
        base = M_PI_4;
        t = (t - 1) / (t + 1);
    }
    z = t * t;
    tail = 0.333329499 - z * (0.199777812 - z * (0.138785154 - z * 0.0805664062));
    return copysign(base + (t - t * z * tail), x);
}

double atan2(double y, double x)
{
    double angle = is_zero(y) && !is_nan(x) ? 0 : fabs(x) == fabs(y) ? M_PI_4 : atan(fabs(y / x));

    return copysign(signbit(x) ? M_PI - angle : angle, y);
}

double asin(double x) { return atan2(x, sqrt((1 - x) * (1 + x))); }
double acos(double x) { return atan2(sqrt((1 - x) * (1 + x)), x); }
