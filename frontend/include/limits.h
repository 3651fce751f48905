/* Adds the limits of long long to cc65's header, and those of a signed char, and replaces its
   casts, which `#if` cannot read. */
#include_next <limits.h>

#ifndef LLONG_MAX
#undef SCHAR_MIN
#undef SHRT_MIN
#undef INT_MIN
#undef LONG_MIN
#define SCHAR_MIN  (-SCHAR_MAX - 1)
#define SHRT_MIN   (-SHRT_MAX - 1)
#define INT_MIN    (-INT_MAX - 1)
#define LONG_MIN   (-LONG_MAX - 1)
#define LLONG_MIN  (-LLONG_MAX - 1)
#define LLONG_MAX  9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL
#define MB_LEN_MAX 1

#ifndef __CHAR_UNSIGNED__
#undef CHAR_MIN
#undef CHAR_MAX
#define CHAR_MIN SCHAR_MIN
#define CHAR_MAX SCHAR_MAX
#endif
#endif
