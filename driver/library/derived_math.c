/* The rarer functions of math.h, in terms of those in math.c. */

#define LARGE 4096.0 /* From here on, 1 is lost beside the square. */

/* Parts of a number */

double nan(const char *payload) { return NAN; }
double fdim(double x, double y) { return x <= y ? 0 : x - y; }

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

/* Whole numbers */

/* A sum as large as LEADING_ONE has no bits for a fraction. */
double rint(double x) { return fabs(x) < LEADING_ONE ? copysign(fabs(x) + LEADING_ONE - LEADING_ONE, x) : x; }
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
