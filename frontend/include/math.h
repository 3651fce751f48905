/* C99's mathematical functions. None of them sets errno. */
#ifndef _MATH_H
#define _MATH_H

typedef float  float_t;
typedef double double_t;

#define INFINITY  (1.0F / 0.0F)
#define NAN       (0.0F / 0.0F)
#define HUGE_VALF INFINITY
#define HUGE_VAL  ((double)INFINITY)
#define HUGE_VALL ((long double)INFINITY)

#define MATH_ERRNO       1
#define MATH_ERREXCEPT   2
#define math_errhandling 0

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

/* Each function has a name for each floating type, made with the suffix `s`. */
#define __DECLARE_MATH(real, s)                                                            \
    typedef real __fastcall__ __unary##s(real x);                                          \
    typedef real __fastcall__ __binary##s(real x, real y);                                 \
    __unary##s acos##s, acosh##s, asin##s, asinh##s, atan##s, atanh##s, cbrt##s, ceil##s,  \
        cos##s, cosh##s, erf##s, erfc##s, exp##s, exp2##s, expm1##s, fabs##s, floor##s,    \
        lgamma##s, log##s, log10##s, log1p##s, log2##s, logb##s, nearbyint##s, rint##s,    \
        round##s, sin##s, sinh##s, sqrt##s, tan##s, tanh##s, tgamma##s, trunc##s;          \
    __binary##s atan2##s, copysign##s, fdim##s, fmax##s, fmin##s, fmod##s, hypot##s,       \
        nextafter##s, pow##s, remainder##s;                                                \
    real __fastcall__ fma##s(real x, real y, real z);                                      \
    real __fastcall__ nan##s(const char *payload);                                         \
    real __fastcall__ nexttoward##s(real x, long double y);                                \
    real __fastcall__ remquo##s(real x, real y, int *quotient);                            \
    real __fastcall__ modf##s(real x, real *whole);                                        \
    real __fastcall__ frexp##s(real x, int *exponent);                                     \
    real __fastcall__ ldexp##s(real x, int exponent);                                      \
    real __fastcall__ scalbn##s(real x, int exponent);                                     \
    real __fastcall__ scalbln##s(real x, long exponent);                                   \
    int __fastcall__ ilogb##s(real x);                                                     \
    long __fastcall__ lrint##s(real x);                                                    \
    long __fastcall__ lround##s(real x);                                                   \
    long long __fastcall__ llrint##s(real x);                                              \
    long long __fastcall__ llround##s(real x);

__DECLARE_MATH(float, f)
__DECLARE_MATH(double, )
__DECLARE_MATH(long double, l)
#undef __DECLARE_MATH

#endif
