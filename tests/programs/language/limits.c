/* The limits of the integer types are right, both in `#if` and in expressions. */
// options: --signed-chars
#include <limits.h>
#include <stdint.h>

#if INT_MIN != -32768 || LONG_MIN != -2147483648 || SCHAR_MIN != -128 || SHRT_MIN != INT_LEAST16_MIN
#error the least values
#elif UINT32_MAX != 0xFFFFFFFF || UINTPTR_MAX != 65535 || INT_FAST8_MAX != 127 || INT64_MIN >= INTMAX_MIN
#error the types of stdint.h
#endif

#define IS_RANGE(type, least, most) ((type)(most) == (most) && (type)((most) + 1ULL) == (least))

int main(void) {
  return !(IS_RANGE(int8_t, INT8_MIN, INT8_MAX) && IS_RANGE(uint8_t, 0, UINT8_MAX) &&
           IS_RANGE(int16_t, INT16_MIN, INT16_MAX) && IS_RANGE(uint16_t, 0, UINT16_MAX) &&
           IS_RANGE(int32_t, INT32_MIN, INT32_MAX) && IS_RANGE(uint32_t, 0, UINT32_MAX) &&
           IS_RANGE(int64_t, INT64_MIN, INT64_MAX) && IS_RANGE(uint64_t, 0, UINT64_MAX) &&
           IS_RANGE(char, CHAR_MIN, CHAR_MAX) && sizeof INT_MIN == sizeof(int) && sizeof LONG_MIN == sizeof(long));
}
