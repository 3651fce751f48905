/* The common mathematical functions. None of them sets errno. */
#ifndef _MATH_H
#define _MATH_H

typedef float  float_t;
typedef double double_t;

#define INFINITY  (1.0F / 0.0F)
#define NAN       (0.0F / 0.0F)
#define HUGE_VALF INFINITY
#define HUGE_VAL  ((double)INFINITY)

#define M_E     2.71828182845904524
#define M_LN2   0.69314718055994531
#define M_LN10  2.30258509299404568
#define M_LOG2E 1.44269504088896341
#define M_PI    3.14159265358979324
#define M_PI_2  1.57079632679489662
#define M_PI_4  0.78539816339744831
#define M_SQRT2 1.41421356237309505

#define FP_ZERO      0
#define FP_SUBNORMAL 1
#define FP_NORMAL    2
#define FP_INFINITE  3
#define FP_NAN       4

int __fpclassify(double x);
int __signbit(double x);

#define fpclassify(x) __fpclassify(x)
#define signbit(x)    __signbit(x)
#define isfinite(x)   (fpclassify(x) < FP_INFINITE)
#define isinf(x)      (fpclassify(x) == FP_INFINITE)
#define isnan(x)      (fpclassify(x) == FP_NAN)
#define isnormal(x)   (fpclassify(x) == FP_NORMAL)

double fabs(double x);
double floor(double x);
double ceil(double x);
double trunc(double x);
double round(double x);
double sqrt(double x);
double exp(double x);
double exp2(double x);
double log(double x);
double log2(double x);
double log10(double x);
double sin(double x);
double cos(double x);
double tan(double x);
double asin(double x);
double acos(double x);
double atan(double x);
double sinh(double x);
double cosh(double x);
double tanh(double x);
double copysign(double x, double y);
double fmin(double x, double y);
double fmax(double x, double y);
double fmod(double x, double y);
double pow(double x, double y);
double atan2(double y, double x);
double hypot(double x, double y);
double frexp(double x, int *exponent);
double ldexp(double x, int exponent);
double modf(double x, double *whole);
long lround(double x);

/* float has the format of double, so one function serves both. */
#define fabsf     fabs
#define floorf    floor
#define ceilf     ceil
#define truncf    trunc
#define roundf    round
#define sqrtf     sqrt
#define expf      exp
#define exp2f     exp2
#define logf      log
#define log2f     log2
#define log10f    log10
#define sinf      sin
#define cosf      cos
#define tanf      tan
#define asinf     asin
#define acosf     acos
#define atanf     atan
#define sinhf     sinh
#define coshf     cosh
#define tanhf     tanh
#define copysignf copysign
#define fminf     fmin
#define fmaxf     fmax
#define fmodf     fmod
#define powf      pow
#define atan2f    atan2
#define hypotf    hypot
#define frexpf    frexp
#define ldexpf    ldexp
#define lroundf   lround
#define modff(x, whole) modf(x, (double *)(whole))

#endif
