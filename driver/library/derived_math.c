/* The rarer functions of math.h, in terms of those in math.c. */

#define LARGE 4096.0 /* From here on, 1 is lost beside the square. */

/* Parts of a number */

double nan(const char *payload) { return NAN; }
double fdim(double x, double y) { return x <= y ? 0 : x - y; }

double scalbn(double x, int exponent) { return ldexp(x, exponent); }

double scalbln(double x, long exponent)
{
    return ldexp(x, exponent > INT16_MAX ? INT16_MAX : exponent < INT16_MIN ? INT16_MIN : exponent);
}

int ilogb(double x)
{
    int exponent;

    if (is_zero(x) || !is_finite(x))
        return is_zero(x) ? FP_ILOGB0 : FP_ILOGBNAN;
    frexp(x, &exponent);
    return exponent - 1;
}

double logb(double x) { return is_zero(x) ? -INFINITY : is_finite(x) ? ilogb(x) : fabs(x); }

double nextafter(double x, double y)
{
    if (!islessgreater(x, y))
        return is_nan(x) ? x : y;
    if (is_zero(x))
        return copysign(from_bits(1), y);
    return from_bits(bits_of(x) + ((x < y) == (x > 0) ? 1 : -1));
}

double nexttoward(double x, long double y) { return nextafter(x, y); }

/* Whole numbers */

/* A sum as large as LEADING_ONE has no bits for a fraction. */
double rint(double x) { return fabs(x) < LEADING_ONE ? copysign(fabs(x) + LEADING_ONE - LEADING_ONE, x) : x; }
double nearbyint(double x) { return rint(x); }
long lrint(double x) { return (long)rint(x); }
long long llrint(double x) { return (long long)rint(x); }
long long llround(double x) { return (long long)round(x); }

/* Gives three bits of the quotient. Every subtraction is exact. */
double remquo(double x, double y, int *quotient)
{
    double divisor = fabs(y), rest = fmod(fabs(x), 8 * divisor);
    uint8_t bit, count = 0;

    for (bit = 4; bit != 0; bit >>= 1)
        if (rest >= bit * divisor) {
            rest -= bit * divisor;
            count |= bit;
        }
    if (rest > divisor - rest || (rest == divisor - rest && count & 1)) {
        rest -= divisor;
        ++count;
    }
    *quotient = signbit(x) != signbit(y) ? -count : count;
    return signbit(x) ? -rest : rest;
}

double remainder(double x, double y)
{
    int quotient;

    return remquo(x, y, &quotient);
}

/* Multiplying and adding with one rounding */

/* The lowest bit records that something was dropped, which is all that rounding needs to know. */
static int64_t halved(int64_t n) { return n >> 1 | (n & 1); }

/* The float nearest to n * 2^scale, for n above zero. */
static double nearest_float(int64_t n, int scale)
{
    enum { SPARE_BITS = 2, LEAST_SCALE = FLT_MIN_EXP - FLT_MANT_DIG - SPARE_BITS };
    uint32_t kept;

    for (; n >= 2 * LEADING_ONE << SPARE_BITS || scale < LEAST_SCALE; ++scale)
        n = halved(n);
    for (kept = n; kept < LEADING_ONE << SPARE_BITS && scale > LEAST_SCALE; --scale)
        kept <<= 1;
    kept += 1 + (kept >> SPARE_BITS & 1); /* A tie goes to the even one. */
    return ldexp(kept >> SPARE_BITS, scale + SPARE_BITS);
}

/* x's mantissa, with its sign, in units of 2^scale. */
static int64_t signed_mantissa(double x, int *scale)
{
    int32_t mantissa = unpack(x, scale);

    *scale -= FLT_MANT_DIG - 1;
    return signbit(x) ? -mantissa : mantissa;
}

double fma(double x, double y, double z)
{
    /* Both terms start at about 61 bits, so that the sum drops bits only where little cancels. */
    enum { PRODUCT_SHIFT = 61 - 2 * FLT_MANT_DIG, ADDEND_SHIFT = 61 - FLT_MANT_DIG };
    int x_scale, y_scale, scale, z_scale;
    int64_t sum, addend;

    if (!is_finite(x) || !is_finite(y) || is_zero(x) || is_zero(y))
        return x * y + z;
    if (!is_finite(z) || is_zero(z))
        return is_zero(z) ? x * y : z;
    sum = signed_mantissa(x, &x_scale) * signed_mantissa(y, &y_scale) * (1LL << PRODUCT_SHIFT);
    addend = signed_mantissa(z, &z_scale) * (1LL << ADDEND_SHIFT);
    z_scale -= ADDEND_SHIFT;
    for (scale = x_scale + y_scale - PRODUCT_SHIFT; scale < z_scale; ++scale)
        sum = halved(sum);
    for (; z_scale < scale; ++z_scale)
        addend = halved(addend);
    sum += addend;
    return sum == 0 ? 0 : sum < 0 ? -nearest_float(-sum, scale) : nearest_float(sum, scale);
}

/* Powers and logarithms */

/* One step of Newton's method mends the error of the logarithm. */
double cbrt(double x)
{
    double root;

    if (is_zero(x) || !is_finite(x))
        return x;
    root = copysign(exp(log(fabs(x)) / 3), x);
    return root - (root - x / (root * root)) / 3;
}

/* These two divide out the error of a number near 1, after Kahan. */
double log1p(double x)
{
    double sum = 1 + x;

    return sum == 1 || x == INFINITY ? x : log(sum) * (x / (sum - 1));
}

double expm1(double x)
{
    double power = exp(x);

    if (!(fabs(x) < 1))
        return power - 1;
    return power == 1 ? x : (power - 1) * (x / log(power));
}

double asinh(double x)
{
    double t = fabs(x);

    return copysign(t > LARGE ? log(t) + M_LN2 : log1p(t + t * t / (1 + sqrt(1 + t * t))), x);
}

double acosh(double x)
{
    double t = x - 1;

    return t < 0 ? NAN : x > LARGE ? log(x) + M_LN2 : log1p(t + sqrt(t * (t + 2)));
}

double atanh(double x) { return copysign(log1p(2 * fabs(x) / (1 - fabs(x))) / 2, x); }
