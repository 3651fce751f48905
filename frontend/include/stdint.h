/* Adds the 64-bit types to cc65's header. intmax_t stays 32 bits wide, as its library has it. */
#include_next <stdint.h>

#ifndef INT64_MAX

typedef long long          int64_t, int_least64_t, int_fast64_t;
typedef unsigned long long uint64_t, uint_least64_t, uint_fast64_t;

#define INT64_MAX        0x7FFFFFFFFFFFFFFFLL
#define INT64_MIN        (-INT64_MAX - 1)
#define UINT64_MAX       0xFFFFFFFFFFFFFFFFULL
#define INT_LEAST64_MIN  INT64_MIN
#define INT_LEAST64_MAX  INT64_MAX
#define UINT_LEAST64_MAX UINT64_MAX
#define INT_FAST64_MIN   INT64_MIN
#define INT_FAST64_MAX   INT64_MAX
#define UINT_FAST64_MAX  UINT64_MAX

#define INT64_C(c)  c##LL
#define UINT64_C(c) c##ULL

#endif
