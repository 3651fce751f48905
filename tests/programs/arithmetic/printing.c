/* printf's kin with floats and long longs, and the older conversions beside them. */
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static char text[64];
static int failures;

static void expect(const char *expected, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (vsprintf(text, format, arguments) != strlen(expected) || strcmp(text, expected) != 0)
        failures += printf("%s gives \"%s\", not \"%s\"\n", format, text, expected) != 0;
    va_end(arguments);
}

int main(void)
{
    int count;

    expect("3.141593 -0.000000 0.50", "%f %f %.2f", M_PI, -0.0, 0.5);
    expect("0 2 2 0.13 10.0", "%.0f %.0f %.0f %.2f %.1f", 0.5, 1.5, 2.5, 0.126, 9.96);
    expect("0.100000001490116119384765625", "%.27f", 0.1);
    expect("340282346638528859811704183484516925440.", "%#.0f", FLT_MAX);
    expect("1.401298e-45 1.0E+02 0e+00", "%e %.1E %.0e", FLT_TRUE_MIN, 99.9, 0.0);
    expect("100000 1e+06 0.0001 1e-05 0 2.50", "%g %g %g %g %g %#.3g", 1e5, 1e6, 1e-4, 1e-5, 0.0, 2.5);
    expect("0.3 0.2 0.00 0.01 3e+00 1e+02", "%.1f %.1f %.2f %.2f %.0e %.0g", 0.25000003, 0.25, 1e-9, 0.0050001,
           2.5000002, 99.5);
    expect("[+001.5][1.5   ][   inf][NAN]", "[%+06.1f][%-6.1f][%06f][%F]", 1.5, 1.5, INFINITY, NAN);
    expect("0x1.99999ap-4 -0X1P+127 0x0p+0 0x1p-149", "%a %A %a %a", 0.1, -0x1p127, 0.0, FLT_TRUE_MIN);
    expect("0x2p+0 0x1.2p+0 +0x01.00p+10", "%.0a %.1a %+012.2a", 1.5, 0x1.28p0, 1024.0);
    expect("-9223372036854775808 FFFFFFFFFFFFFFFF", "%lld %" PRIX64, LLONG_MIN, ULLONG_MAX);
    expect("[  -5][0x1f][017][007][][255]", "[%*d][%#x][%#o][%.3u][%.0d][%hhu]", 4, -5, 31, 15, 7, 0, -1);
    expect("-70000 ab  |x 100%", "%ld %-4.2s|%c 100%%", -70000L, "abc", 'x');

    failures += snprintf(text, 4, "%.3f%n", 1.25, &count) != 5 || count != 5 || strcmp(text, "1.2");
    return failures;
}
