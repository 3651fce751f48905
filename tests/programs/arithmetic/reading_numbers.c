/* strtod, strtoll and their kin. */
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../check.h"

static int gives_float(const char *text, double expected, const char *rest, int error)
{
    char *end;
    double value;

    errno = 0;
    value = strtod(text, &end);
    return memcmp(&value, &expected, sizeof value) == 0 && strcmp(end, rest) == 0 && errno == error;
}

static int gives_integer(const char *text, int base, long long expected, const char *rest, int error)
{
    char *end;

    errno = 0;
    return strtoll(text, &end, base) == expected && strcmp(end, rest) == 0 && errno == error;
}

#define AS_LITERAL(x) CHECK(gives_float(#x, x, "", 0))

static int floats(void)
{
    AS_LITERAL(0.1);
    AS_LITERAL(-0.0);
    AS_LITERAL(123456789.e-3);
    AS_LITERAL(.00000000000000000000271828);
    AS_LITERAL(3.40282347E+38);
    AS_LITERAL(0x1p-149);
    AS_LITERAL(0X.Ap4);
    /* Ties go to the even neighbour, unless a digit far behind breaks them. */
    AS_LITERAL(16777217.0);
    AS_LITERAL(16777219.0);
    AS_LITERAL(16777217.00000000000000000000000000000000001);
    AS_LITERAL(0x1.0000010000001p0);

    CHECK(gives_float("  +2.5e+x", 2.5, "e+x", 0));
    CHECK(gives_float("0xg", 0, "xg", 0));
    CHECK(gives_float(" -.", 0, " -.", 0));
    CHECK(gives_float("-Infinit", -INFINITY, "init", 0));
    CHECK(gives_float("nan(1_a)!", NAN, "!", 0));
    CHECK(gives_float("3.4028236e38", INFINITY, "", ERANGE));
    CHECK(gives_float("1e-99999", 0, "", ERANGE));
    CHECK(gives_float("7.1e-46", FLT_TRUE_MIN, "", ERANGE));
    CHECK(atof("1.5 m") == 1.5 && strtof("-8", NULL) == -8 && strtold("1e2", NULL) == 100);
    return 0;
}

static int integers(void)
{
    volatile long long large = -10000000007;
    lldiv_t parts = lldiv(large, 10);

    CHECK(ldiv(large / 100, 7).quot == -14285714 && ldiv(large / 100, 7).rem == -2);
    CHECK(gives_integer(" -9223372036854775808,", 10, LLONG_MIN, ",", 0));
    CHECK(gives_integer("9223372036854775808", 10, LLONG_MAX, "", ERANGE));
    CHECK(gives_integer("0x123456789aB", 0, 0x123456789AB, "", 0));
    CHECK(gives_integer("0778", 0, 63, "8", 0));
    CHECK(gives_integer("0x", 16, 0, "x", 0));
    CHECK(gives_integer("Zz", 36, 36 * 36 - 1, "", 0));
    CHECK(gives_integer("+-1", 10, 0, "+-1", 0));
    CHECK(gives_integer("1", 37, 0, "1", EINVAL));
    errno = 0;
    CHECK(strtoull("-1", NULL, 10) == ULLONG_MAX && errno == 0);
    CHECK(strtoull("18446744073709551616", NULL, 10) == ULLONG_MAX && errno == ERANGE);
    CHECK(atoll("-10000000007") == large && llabs(large) == 10000000007);
    CHECK(parts.quot == -1000000000 && parts.rem == -7);
    return 0;
}

int main(void)
{
    int line = floats();

    return line != 0 ? line : integers();
}
