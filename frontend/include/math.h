/* C99's mathematical functions, but for fma, erf and the gammas. None of them sets errno. */
#ifndef _MATH_H
#define _MATH_H

typedef float  float_t;
typedef double double_t;

#define INFINITY  (1.0F / 0.0F)
#define NAN       (0.0F / 0.0F)
#define HUGE_VALF INFINITY
#define HUGE_VAL  ((double)INFINITY)

#define M_1_PI    0.31830988618379067
#define M_2_PI    0.63661977236758134
#define M_E       2.71828182845904524
#define M_LN10    2.30258509299404568
#define M_LN2     0.69314718055994531
#define M_LOG10E  0.43429448190325183
#define M_LOG2E   1.44269504088896341
#define M_PI      3.14159265358979324
#define M_PI_2    1.57079632679489662
#define M_PI_4    0.78539816339744831
#define M_SQRT1_2 0.70710678118654752
#define M_SQRT2   1.41421356237309505

#define FP_ILOGB0    (-32767)
#define FP_ILOGBNAN  32767
#define FP_ZERO      0
#define FP_SUBNORMAL 1
#define FP_NORMAL    2
#define FP_INFINITE  3
#define FP_NAN       4

int __fastcall__ __fpclassify(double x);
int __fastcall__ __signbit(double x);

#define fpclassify(x) __fpclassify(x)
#define signbit(x)    __signbit(x)
#define isfinite(x)   (fpclassify(x) < FP_INFINITE)
#define isinf(x)      (fpclassify(x) == FP_INFINITE)
#define isnan(x)      (fpclassify(x) == FP_NAN)
#define isnormal(x)   (fpclassify(x) == FP_NORMAL)

#define isgreater(x, y)      ((x) > (y))
#define isgreaterequal(x, y) ((x) >= (y))
#define isless(x, y)         ((x) < (y))
#define islessequal(x, y)    ((x) <= (y))
#define islessgreater(x, y)  (fabs((x) - (y)) > 0)
#define isunordered(x, y)    (isnan(x) | isnan(y))

double __fastcall__ fabs(double x);
double __fastcall__ floor(double x);
double __fastcall__ ceil(double x);
double __fastcall__ trunc(double x);
double __fastcall__ round(double x);
double __fastcall__ sqrt(double x);
double __fastcall__ exp(double x);
double __fastcall__ exp2(double x);
double __fastcall__ log(double x);
double __fastcall__ log2(double x);
double __fastcall__ log10(double x);
double __fastcall__ sin(double x);
double __fastcall__ cos(double x);
double __fastcall__ tan(double x);
double __fastcall__ asin(double x);
double __fastcall__ acos(double x);
double __fastcall__ atan(double x);
double __fastcall__ sinh(double x);
double __fastcall__ cosh(double x);
double __fastcall__ tanh(double x);
double __fastcall__ copysign(double x, double y);
double __fastcall__ fmin(double x, double y);
double __fastcall__ fmax(double x, double y);
double __fastcall__ fmod(double x, double y);
double __fastcall__ pow(double x, double y);
double __fastcall__ atan2(double y, double x);
double __fastcall__ hypot(double x, double y);
double __fastcall__ frexp(double x, int *exponent);
double __fastcall__ ldexp(double x, int exponent);
double __fastcall__ modf(double x, double *whole);
long __fastcall__ lround(double x);

double __fastcall__ cbrt(double x);
double __fastcall__ expm1(double x);
double __fastcall__ log1p(double x);
double __fastcall__ asinh(double x);
double __fastcall__ acosh(double x);
double __fastcall__ atanh(double x);
double __fastcall__ logb(double x);
double __fastcall__ rint(double x);
double __fastcall__ fdim(double x, double y);
double __fastcall__ nextafter(double x, double y);
double __fastcall__ remainder(double x, double y);
double __fastcall__ remquo(double x, double y, int *quotient);
double __fastcall__ scalbln(double x, long exponent);
double __fastcall__ nan(const char *payload);
int __fastcall__ ilogb(double x);
long __fastcall__ lrint(double x);
long long __fastcall__ llrint(double x);
long long __fastcall__ llround(double x);

/* The radix is 2, and there are no exception flags. */
#define scalbn     ldexp
#define nearbyint  rint
#define nexttoward nextafter

/* float has the format of double, so one function serves both. */
#define fabsf       fabs
#define floorf      floor
#define ceilf       ceil
#define truncf      trunc
#define roundf      round
#define sqrtf       sqrt
#define expf        exp
#define exp2f       exp2
#define logf        log
#define log2f       log2
#define log10f      log10
#define sinf        sin
#define cosf        cos
#define tanf        tan
#define asinf       asin
#define acosf       acos
#define atanf       atan
#define sinhf       sinh
#define coshf       cosh
#define tanhf       tanh
#define copysignf   copysign
#define fminf       fmin
#define fmaxf       fmax
#define fmodf       fmod
#define powf        pow
#define atan2f      atan2
#define hypotf      hypot
#define frexpf      frexp
#define ldexpf      ldexp
#define lroundf     lround
#define cbrtf       cbrt
#define expm1f      expm1
#define log1pf      log1p
#define asinhf      asinh
#define acoshf      acosh
#define atanhf      atanh
#define logbf       logb
#define rintf       rint
#define fdimf       fdim
#define nextafterf  nextafter
#define remainderf  remainder
#define remquof     remquo
#define scalblnf    scalbln
#define nanf        nan
#define ilogbf      ilogb
#define lrintf      lrint
#define llrintf     llrint
#define llroundf    llround
#define scalbnf     scalbn
#define nearbyintf  nearbyint
#define nexttowardf nexttoward
#define modff(x, whole) modf(x, (double *)(whole))

#endif
