/* cc65's types, with those of 64 bits, and limits that `#if` can read. intmax_t stays 32 bits wide, as
   cc65's library has it. */
#ifndef _STDINT_H
#define _STDINT_H

typedef signed char        int8_t, int_least8_t, int_fast8_t;
typedef int                int16_t, int_least16_t, int_fast16_t, intptr_t;
typedef long               int32_t, int_least32_t, int_fast32_t, intmax_t;
typedef long long          int64_t, int_least64_t, int_fast64_t;
typedef unsigned char      uint8_t, uint_least8_t, uint_fast8_t;
typedef unsigned           uint16_t, uint_least16_t, uint_fast16_t, uintptr_t;
typedef unsigned long      uint32_t, uint_least32_t, uint_fast32_t, uintmax_t;
typedef unsigned long long uint64_t, uint_least64_t, uint_fast64_t;

#define INT8_MIN         (-INT8_MAX - 1)
#define INT8_MAX         127
#define UINT8_MAX        255
#define INT_LEAST8_MIN   INT8_MIN
#define INT_LEAST8_MAX   INT8_MAX
#define UINT_LEAST8_MAX  UINT8_MAX
#define INT_FAST8_MIN    INT8_MIN
#define INT_FAST8_MAX    INT8_MAX
#define UINT_FAST8_MAX   UINT8_MAX

#define INT16_MIN        (-INT16_MAX - 1)
#define INT16_MAX        32767
#define UINT16_MAX       65535U
#define INT_LEAST16_MIN  INT16_MIN
#define INT_LEAST16_MAX  INT16_MAX
#define UINT_LEAST16_MAX UINT16_MAX
#define INT_FAST16_MIN   INT16_MIN
#define INT_FAST16_MAX   INT16_MAX
#define UINT_FAST16_MAX  UINT16_MAX
#define INTPTR_MIN       INT16_MIN
#define INTPTR_MAX       INT16_MAX
#define UINTPTR_MAX      UINT16_MAX

#define INT32_MIN        (-INT32_MAX - 1)
#define INT32_MAX        2147483647L
#define UINT32_MAX       4294967295UL
#define INT_LEAST32_MIN  INT32_MIN
#define INT_LEAST32_MAX  INT32_MAX
#define UINT_LEAST32_MAX UINT32_MAX
#define INT_FAST32_MIN   INT32_MIN
#define INT_FAST32_MAX   INT32_MAX
#define UINT_FAST32_MAX  UINT32_MAX
#define INTMAX_MIN       INT32_MIN
#define INTMAX_MAX       INT32_MAX
#define UINTMAX_MAX      UINT32_MAX

#define INT64_MIN        (-INT64_MAX - 1)
#define INT64_MAX        9223372036854775807LL
#define UINT64_MAX       18446744073709551615ULL
#define INT_LEAST64_MIN  INT64_MIN
#define INT_LEAST64_MAX  INT64_MAX
#define UINT_LEAST64_MAX UINT64_MAX
#define INT_FAST64_MIN   INT64_MIN
#define INT_FAST64_MAX   INT64_MAX
#define UINT_FAST64_MAX  UINT64_MAX

#define PTRDIFF_MIN      INT16_MIN
#define PTRDIFF_MAX      INT16_MAX
#define SIG_ATOMIC_MIN   0
#define SIG_ATOMIC_MAX   UINT8_MAX
#define SIZE_MAX         UINT16_MAX

#define INT8_C(c)        c
#define INT16_C(c)       c
#define INT32_C(c)       c##L
#define INT64_C(c)       c##LL
#define INTMAX_C(c)      c##L
#define UINT8_C(c)       c##U
#define UINT16_C(c)      c##U
#define UINT32_C(c)      c##UL
#define UINT64_C(c)      c##ULL
#define UINTMAX_C(c)     c##UL

#endif
