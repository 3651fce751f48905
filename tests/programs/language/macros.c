/* Directives, rescanning, pasting and stringifying, as a program sees them. */
#include "../check.h"

#define TEXT(...) #__VA_ARGS__
#define EXPANDED_TEXT(...) TEXT(__VA_ARGS__)
#define JOIN(a, b) a##b
#define TWICE(f, x) f(f(x))
#define DOUBLE(x) (2 * (x))
#define FIRST(a, ...) a
#define LIST(first, rest...) {first, ##rest}
#define COLOURS(each) each(red, 2) each(green, 5) each(blue, 6)
#define ENUMERATOR(name, value) JOIN(colour_, name) = value,
#define LONG_NUMBER 12\
34

#if defined(DOUBLE) && !defined UNKNOWN && (1 ? -1 : 0u) > 0 && 'a' + 1 == 'b'
#define CHOSEN 1
#elif 1 / 0
#error not chosen
#else
#define CHOSEN 3
#endif

#ifndef CHOSEN
#include "absent.h"
#elif __has_include("../check.h") && (3 << 2) % 5 == 2
#undef CHOSEN
#define CHOSEN 2
#endif

_Pragma("charmap(0x7e, 1)")

enum { COLOURS(ENUMERATOR) };
static const char one[] = LIST(1), three[] = LIST(1, 2, 3);
static int self = 4;
#define self (self + 1)

int main(void) {
  CHECK(TWICE(DOUBLE, 3) == 12 && FIRST(7, 8, 9) == 7 && JOIN(0x, 1F) == 31 && JOIN(, 5) == 5);
  CHECK(sizeof TEXT(a  +  "\n") == 9 && EXPANDED_TEXT(CHOSEN)[0] == '2');
  CHECK(colour_green == 5 && sizeof one == 1 && sizeof three == 3);
  CHECK(self == 5 && LONG_NUMBER == 1234 && '~' == 1);
#line 900 "other.c"
  CHECK(__LINE__ == 900 && sizeof __FILE__ == 8 && __COUNTER__ + 1 == __COUNTER__);
}
