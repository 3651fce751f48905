/* Adds the limits of long long to cc65's header. */
#include_next <limits.h>

#ifndef LLONG_MAX
#define LLONG_MAX  9223372036854775807LL
#define LLONG_MIN  (-LLONG_MAX - 1)
#define ULLONG_MAX 18446744073709551615ULL
#endif
