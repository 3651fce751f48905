/* The error and gamma functions of math.h. The polynomials interpolate at Chebyshev's nodes. */

#define HALF_LOG_2_PI 0.918938533

/* The coefficients start with the constant. */
static double polynomial(double x, const double *coefficients, uint8_t count)
{
    double sum = 0;

    while (count != 0)
        sum = sum * x + coefficients[--count];
    return sum;
}

#define POLYNOMIAL(x, coefficients) polynomial(x, coefficients, sizeof coefficients / sizeof(double))

/* The error functions */

/* erf(x), for x within 1 of zero. */
static double small_erf(double x)
{
    static const double excess[] = {0.128379166,   -0.376126267,    0.112835947,  -0.026854212,
                                    0.00518908742, -0.000801686428, 7.87587505e-5};

    return x + x * POLYNOMIAL(x * x, excess);
}

/* erfc(x), for x from 1/2 up. Divided by e^(-x^2), it is nearly proportional to t. */
static double tail_area(double x)
{
    static const double ratio[] = {0.510791354,  0.68716076,   0.558943344,  0.145759933,  -0.172019355,
                                   -0.103382588, 0.0971536017, 0.0503996456, -0.0661660969};
    double t = 2 / (2 + x);
    double high = from_bits(bits_of(x) & ~0xFFFUL); /* Its square is exact. */

    if (x > 10.2) /* The result rounds to zero. */
        return 0;
    return t * POLYNOMIAL(t - 0.5, ratio) * exp((high - x) * (high + x)) * exp(-high * high);
}

double erf(double x) { return fabs(x) < 1 ? small_erf(x) : copysign(1 - tail_area(fabs(x)), x); }
double erfc(double x) { return x < 0.5 ? 1 - erf(x) : tail_area(x); }

/* The gamma functions */

/* gamma(2 + t) - 1, for t within 1/2 of zero. */
static double gamma_excess(double t)
{
    static const double slope[] = {0.422784335,  0.411840331,    0.0815770271,  0.0742489563,   -0.00027041139,
                                   0.0111557755, -0.00281479729, 0.00208484025, -0.00108700619, 0.0005748715};

    return t * POLYNOMIAL(t, slope);
}

/* Steps from near 2 by gamma(x + 1) = x * gamma(x). Every factor is exact. */
double tgamma(double x)
{
    enum { OVERFLOWS = 36, UNDERFLOWS = -50 };
    double whole = round(x), t = x - whole, result;
    int8_t n, last;

    if (!(x < OVERFLOWS))
        return x + INFINITY;
    if (x <= 0 && x == whole)
        return is_zero(x) ? 1 / x : NAN;
    if (x < UNDERFLOWS)
        return fmod(floor(x), 2) != 0 ? -0.0 : 0.0;
    result = 1 + gamma_excess(t);
    for (last = whole, n = 2; n < last; ++n)
        result *= t + n;
    for (n = 1; n >= last; --n)
        result /= t + n;
    return result;
}

static double stirling(double x) { return (x - 0.5) * (log(x) - 1) + (HALF_LOG_2_PI - 0.5) + 1 / (12 * x); }

double lgamma(double x)
{
    enum { STIRLING_SUFFICES = 20 };

    if (!is_finite(x))
        return fabs(x);
    if (x <= 0 && x == trunc(x))
        return INFINITY;
    if (x > STIRLING_SUFFICES)
        return stirling(x);
    if (x < -STIRLING_SUFFICES) /* Euler's reflection formula. */
        return log(M_PI / fabs(x * sin(M_PI * (x - round(x))))) - stirling(-x);
    /* Near 0 the gamma function may overflow, and near 1 and 2 rounding it would lose the logarithm. */
    if (fabs(x) < 0.5)
        return log1p(gamma_excess(x)) - log1p(x) - log(fabs(x));
    if (x > 0 && x < 1.5)
        return log1p(gamma_excess(x - 1)) - log(x);
    return x > 0 && x < 2.5 ? log1p(gamma_excess(x - 2)) : log(fabs(tgamma(x)));
}
