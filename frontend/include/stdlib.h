/* Adds floats, long longs and ldiv to cc65's header, and NULL, which Debian's leaves out. */
#include_next <stdlib.h>

#ifndef NULL
#define NULL 0
#define _HAVE_NULL
#endif

#ifndef _BRISK65_STDLIB_H
#define _BRISK65_STDLIB_H

double __fastcall__ atof(const char *text);
double __fastcall__ strtod(const char *text, char **end);
ldiv_t __fastcall__ ldiv(long n, long divisor);

#if __CC65_STD__ != __CC65_STD_C89__
typedef struct {
    long long quot, rem;
} lldiv_t;

float __fastcall__ strtof(const char *text, char **end);
long double __fastcall__ strtold(const char *text, char **end);
long long __fastcall__ atoll(const char *text);
long long __fastcall__ strtoll(const char *text, char **end, int base);
unsigned long long __fastcall__ strtoull(const char *text, char **end, int base);
long long __fastcall__ llabs(long long n);
lldiv_t __fastcall__ lldiv(long long n, long long divisor);
#endif

#endif
