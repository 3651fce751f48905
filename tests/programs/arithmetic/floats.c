/* Floats at run time give what the compiler folds, and math.h gives nearly the true values. */
#include <float.h>
#include <stdint.h>
#include <tgmath.h>

static int line;

static double hidden(double x)
{
    volatile double copy = x;

    return copy;
}

static void check(int holds, int where)
{
    if (!holds && line == 0)
        line = where;
}

static int is_near(double value, double exact)
{
    return fabs(value - exact) <= fabs(exact) * (4 * FLT_EPSILON);
}

#define CHECK(condition) check(condition, __LINE__)
#define SAME(a, op, b)   CHECK((hidden(a) op hidden(b)) == ((a)op(b)))
#define NEAR(call, value) CHECK(is_near(call, value))

static void operators(void)
{
    SAME(0.1, +, 0.2);
    SAME(1e10, -, 1e10 + 1024);
    SAME(FLT_MAX, +, FLT_MAX);
    SAME(FLT_MIN, *, 0.3);
    SAME(-3.7, *, 1e-5);
    SAME(1.0, /, 3.0);
    SAME(-1.0, /, 0.0);
    SAME(-0.0, <, 0.0);
    SAME(-2.0, <=, -2.0);
    SAME(1.0, >, -5.0);
    SAME(NAN, >=, 1.0);
    SAME(NAN, !=, NAN);
    CHECK(signbit(-hidden(0)));
}

static void conversions(void)
{
    volatile int8_t small = -100;
    volatile uint32_t large = 0xFFFFFF7F;
    volatile int64_t huge = -0x1234567890ABCDEF;

    CHECK(small == -100.0 && large == 4294967040.0 && huge == -1311768467294899695.0);
    CHECK((int)hidden(-2.9) == -2 && (uint8_t)hidden(255.9) == 255);
    CHECK((uint32_t)hidden(4e9) == 4000000000);
    CHECK((int64_t)hidden(-1e18) == -999999984306749440);
}

static void functions(void)
{
    double whole;
    int exponent;

    CHECK(floor(hidden(-2.5)) == -3 && ceil(hidden(2.1)) == 3 && lround(hidden(-2.5)) == -3);
    CHECK(fmod(hidden(1e10), 7) == 4 && modf(hidden(3.25), &whole) == 0.25 && whole == 3);
    CHECK(frexp(hidden(48), &exponent) == 0.75 && exponent == 6);
    CHECK(ldexp(hidden(1), -149) == FLT_TRUE_MIN && isnan(sqrt(hidden(-1))));
    CHECK(hidden(3) / 8 == 0.375 && hidden(3) / 0.25 == 12 && hidden(3 * FLT_TRUE_MIN) / 2 == 2 * FLT_TRUE_MIN);
    CHECK(sqrt(hidden(16769025)) == 4095 && sqrt(hidden(4 * FLT_MIN)) == ldexp(1, -62));
    CHECK(sqrt(hidden(2)) == M_SQRT2 && hypot(hidden(3), 4) == 5 && pow(hidden(-3), 5) == -243);
    NEAR(exp(hidden(-10)), 4.53999298e-5);
    NEAR(log(hidden(1000)), 6.90775528);
    NEAR(log10(hidden(0.02)), -1.69897000);
    NEAR(pow(hidden(7.5), -2.25), 0.0107426687);
    NEAR(sin(hidden(100)), -0.506365641);
    NEAR(cos(hidden(-2)), -0.416146837);
    NEAR(tan(hidden(1.5)), 14.1014199);
    NEAR(acos(hidden(0.25)), 1.31811607);
    NEAR(atan2(hidden(-1), -2), -2.67794504);
    NEAR(tanh(hidden(1.5)), 0.905148254);
}

static void derived_functions(void)
{
    int quotient;

    CHECK(rint(hidden(2.5)) == 2 && lrint(hidden(-3.5)) == -4 && signbit(nearbyint(hidden(-0.25))));
    CHECK(llrint(hidden(1e10)) == 10000000000 && llround(hidden(-2.5)) == -3);
    CHECK(remquo(hidden(-7), 2, &quotient) == 1 && quotient == -4 && remainder(hidden(5), 2) == 1);
    CHECK(ilogb(hidden(FLT_TRUE_MIN)) == -149 && logb(hidden(-9)) == 3 && isinf(scalbln(hidden(1), 65536)));
    CHECK(nextafter(hidden(1), 2) == 1 + FLT_EPSILON && nextafter(hidden(0), -1) == -FLT_TRUE_MIN);
    CHECK(fdim(hidden(1), 3) == 0 && isunordered(nan(""), 1) && cbrt(hidden(-27)) == -3);
    NEAR(expm1(hidden(1e-4)), 1.00005000e-4);
    NEAR(log1p(hidden(-1e-5)), -1.00000500e-5);
    NEAR(asinh(hidden(-0.5)), -0.481211825);
    NEAR(acosh(hidden(1e30)), 69.7707000);
    NEAR(atanh(hidden(0.9)), 1.47221949);
}

/* The values are from Python's math module, in 64 bits. */
static void special_functions(void)
{
    NEAR(erf(hidden(0.25)), 0.276326390);
    NEAR(erf(hidden(-1.5)), -0.966105146);
    NEAR(erfc(hidden(-0.5)), 1.52049988);
    NEAR(erfc(hidden(6)), 2.15197367e-17);
    NEAR(tgamma(hidden(0.5)), 1.77245385);
    NEAR(tgamma(hidden(-2.25)), -1.74281487);
    NEAR(lgamma(hidden(0.125)), 2.01941836);
    NEAR(lgamma(hidden(1.0009765625)), -0.000562903180);
    NEAR(lgamma(hidden(2.25)), 0.124871715);
    NEAR(lgamma(hidden(7.5)), 7.53436424);
    NEAR(lgamma(hidden(1000)), 5905.22042);
    NEAR(lgamma(hidden(-40.25)), -109.755438);
    CHECK(tgamma(hidden(11)) == 3628800 && lgamma(hidden(1)) == 0 && lgamma(hidden(2)) == 0);
    CHECK(isnan(tgamma(hidden(-3))) && tgamma(hidden(-0.0)) == -INFINITY && isinf(lgamma(hidden(-3))));
    CHECK(erf(hidden(-INFINITY)) == -1 && erfc(hidden(11)) == 0 && isnan(erfc(hidden(NAN))));
}

/* Each of the first four goes wrong if the product is rounded. */
static void fused_products(void)
{
    CHECK(fma(hidden(1 + FLT_EPSILON), 1 - FLT_EPSILON, -1) == -FLT_EPSILON * FLT_EPSILON);
    CHECK(fma(hidden(4097), 4097, FLT_MIN) == 16785410);
    CHECK(fma(hidden(FLT_MAX), 2, -FLT_MAX) == FLT_MAX);
    CHECK(fma(hidden(FLT_TRUE_MIN), 0.5, FLT_TRUE_MIN) == 2 * FLT_TRUE_MIN);
    CHECK(fma(hidden(3), -2, 6) == 0 && !signbit(fma(hidden(3), -2, 6)) && isnan(fma(hidden(0), INFINITY, 1)));
}

static void names_of_each_type(void)
{
    float (*narrow)(float) = sqrtf;
    long double whole;

    CHECK(narrow(hidden(9)) == 3 && sqrtl(hidden(16)) == 4 && erfl(hidden(10)) == 1);
    CHECK(modfl(hidden(2.5), &whole) == 0.5 && whole == 2 && scalbnf(hidden(3), 2) == 12);
}

int main(void)
{
    operators();
    conversions();
    functions();
    derived_functions();
    special_functions();
    fused_products();
    names_of_each_type();
    return line;
}
