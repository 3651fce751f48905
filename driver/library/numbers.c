/* What cc65's stdlib.h lacks. Most of it reads numbers, as scan.c does too. */
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The decimal point of a float that is not zero lies within these limits. */
enum { LOWEST_POINT = -45, HIGHEST_POINT = 39 };
enum { WHOLE_BYTES = 17 }; /* For HIGHEST_POINT digits. */
enum { NO_DIGIT = 36, LARGEST_EXPONENT = 20000 };

/* A reader calls `fetch` for each character in turn, up to the first that it cannot take. */
static int (*fetch)(void);
static int next;
static unsigned taken;
static unsigned length; /* Of the longest text so far that is a number. */

/* A float's digits, the first one first and never a zero, and how many come before its point.
   Later digits matter only if they are not all zeros. */
static uint8_t digits[MOST_DIGITS];
static uint8_t digit_count;
static int point;
static uint8_t is_inexact; /* Something has been dropped that was not zero. */

static uint8_t bytes[FRACTION_BYTES + WHOLE_BYTES]; /* Low byte first. */

static void advance(void)
{
    ++taken;
    next = fetch();
}

/* Takes the next character if it is this one, in either case. */
static uint8_t accept(char wanted)
{
    if (tolower(next) != wanted)
        return 0;
    advance();
    return 1;
}

static uint8_t accept_word(const char *word)
{
    for (; *word != 0; ++word)
        if (!accept(*word))
            return 0;
    length = taken;
    return 1;
}

/* Says whether it is a minus. */
static uint8_t read_sign(void) { return !accept('+') && accept('-'); }

static uint8_t start_number(int (*source)(void))
{
    fetch = source;
    next = fetch();
    taken = length = 0;
    memset(bytes, 0, sizeof bytes);
    while (isspace(next))
        advance();
    return read_sign();
}

static uint8_t digit_value(void)
{
    return isdigit(next) ? next - '0' : isalpha(next) ? tolower(next) - 'a' + 10 : NO_DIGIT;
}

/* Multiplies those bytes by the base and adds the digit. Gives what does not fit. */
static uint8_t append_digit(uint8_t first, uint8_t end, uint8_t base, uint8_t digit)
{
    for (; first != end; ++first) {
        unsigned product = bytes[first] * base + digit;

        bytes[first] = product;
        digit = product >> 8;
    }
    return digit;
}

unsigned long long __read_integer(int (*source)(void), uint8_t base, uint8_t is_signed, unsigned *characters)
{
    uint8_t is_negative = start_number(source), overflows = 0, digit;
    unsigned long long value;

    if ((base == 0 || base == 16) && accept_word("0"))
        base = accept('x') || base == 16 ? 16 : 8;
    if (base == 0)
        base = 10;
    for (; (digit = digit_value()) < base; length = taken) {
        overflows |= append_digit(0, sizeof value, base, digit);
        advance();
    }
    *characters = length;
    memcpy(&value, bytes, sizeof value);
    if (overflows || (is_signed && value > (unsigned long long)LLONG_MAX + is_negative)) {
        errno = ERANGE;
        return !is_signed ? ULLONG_MAX : is_negative ? LLONG_MIN : LLONG_MAX;
    }
    return is_negative ? -value : value;
}

static void read_digits(uint8_t base)
{
    uint8_t digit, is_fraction = 0;

    for (;;) {
        if (!is_fraction && accept('.')) {
            is_fraction = 1;
            if (length == taken - 1 && length != 0)
                length = taken;
        }
        if ((digit = digit_value()) >= base)
            return;
        if (digit_count == MOST_DIGITS)
            is_inexact |= digit;
        else if (digit_count != 0 || digit != 0)
            digits[digit_count++] = digit;
        point += (digit_count != 0) - is_fraction;
        advance();
        length = taken;
    }
}

static int read_exponent(char letter)
{
    int exponent = 0;
    uint8_t is_negative;

    if (length == 0 || length != taken || !accept(letter))
        return 0;
    for (is_negative = read_sign(); isdigit(next); length = taken) {
        exponent = exponent < LARGEST_EXPONENT / 10 ? exponent * 10 + (next - '0') : LARGEST_EXPONENT;
        advance();
    }
    return is_negative ? -exponent : exponent;
}

static uint32_t out_of_range(uint32_t bits)
{
    errno = ERANGE;
    return bits;
}

/* The bits of the float nearest to mantissa * 2^exponent. The mantissa is not zero, and has more
   than 24 bits if anything was dropped. */
static uint32_t rounded(uint32_t mantissa, int exponent)
{
    int field = exponent + 31 + BIAS;
    uint32_t bits;
    uint8_t rest;

    for (; !(mantissa & SIGN); mantissa <<= 1)
        --field;
    if (field >= 255)
        return out_of_range(INFINITY_BITS);
    for (; field < 1; mantissa >>= 1) {
        is_inexact |= mantissa & 1;
        field = mantissa != 0 ? field + 1 : 1;
    }
    rest = mantissa;
    bits = (field - 1) * LEADING_ONE + (mantissa >> 8);
    bits += rest > 0x80 || (rest == 0x80 && (is_inexact || bits & 1));
    return bits == INFINITY_BITS || (bits < LEADING_ONE && (rest || is_inexact)) ? out_of_range(bits) : bits;
}

static uint8_t digit_at(int place) { return (unsigned)place < digit_count ? digits[place] : 0; }

static uint32_t from_hexadecimal(int exponent)
{
    uint32_t mantissa = 0;
    uint8_t i;

    for (i = 0; i != 8; ++i)
        mantissa = mantissa << 4 | digit_at(i);
    for (; i < digit_count; ++i)
        is_inexact |= digits[i];
    return rounded(mantissa, 4 * (point - 8) + exponent);
}

/* Puts the digits after the point into the bytes from `first` up, dividing by ten for each. */
static void convert_fraction(uint8_t first)
{
    int place;
    uint8_t i, rest;

    for (place = digit_count - 1; place >= point; --place) {
        for (rest = digit_at(place), i = FRACTION_BYTES; i-- != first;) {
            unsigned part = rest << 8 | bytes[i];

            bytes[i] = part / 10;
            rest = part % 10;
        }
        is_inexact |= rest;
    }
}

/* By way of a binary number with a fixed point, exact in at least its four leading bytes. */
static uint32_t from_decimal(int exponent)
{
    uint32_t mantissa;
    uint8_t i, needed, low = sizeof bytes - sizeof mantissa;

    point += exponent;
    if (point < LOWEST_POINT || point > HIGHEST_POINT)
        return out_of_range(point < 0 ? 0 : INFINITY_BITS);
    /* Two digits take less than a byte. */
    for (i = 0; i < point; ++i)
        append_digit(FRACTION_BYTES, FRACTION_BYTES + 1 + (i < 32 ? i / 2 : WHOLE_BYTES - 1), 10, digit_at(i));
    needed = sizeof mantissa + (point < 0 ? (1 - point) / 2 : 0);
    convert_fraction(needed < FRACTION_BYTES ? FRACTION_BYTES - needed : 0);
    while (low != 0 && bytes[low + sizeof mantissa - 1] == 0)
        --low;
    for (i = 0; i != low; ++i)
        is_inexact |= bytes[i];
    memcpy(&mantissa, bytes + low, sizeof mantissa);
    return mantissa != 0 ? rounded(mantissa, 8 * (low - FRACTION_BYTES)) : out_of_range(0);
}

static uint32_t read_magnitude(void)
{
    uint8_t is_hexadecimal;
    int exponent;

    if (accept('i')) {
        if (accept_word("nf"))
            accept_word("inity");
        return INFINITY_BITS;
    }
    if (accept('n')) {
        if (accept_word("an") && accept('(')) {
            while (digit_value() != NO_DIGIT || next == '_')
                advance();
            accept_word(")");
        }
        return bits_of(NAN);
    }
    point = digit_count = is_inexact = 0;
    is_hexadecimal = accept_word("0") && accept('x');
    read_digits(is_hexadecimal ? 16 : 10);
    exponent = read_exponent(is_hexadecimal ? 'p' : 'e');
    return digit_count == 0 ? 0 : is_hexadecimal ? from_hexadecimal(exponent) : from_decimal(exponent);
}

double __read_float(int (*source)(void), unsigned *characters)
{
    uint32_t sign = start_number(source) ? SIGN : 0;
    uint32_t magnitude = read_magnitude();

    *characters = length;
    return length != 0 ? from_bits(sign | magnitude) : 0;
}

/* From strings */

static const char *cursor;

static int fetch_from_string(void) { return *cursor++; }

double strtod(const char *text, char **end)
{
    unsigned characters;
    double value;

    cursor = text;
    value = __read_float(fetch_from_string, &characters);
    if (end != NULL)
        *end = (char *)text + characters;
    return value;
}

static unsigned long long string_to_integer(const char *text, char **end, unsigned base, uint8_t is_signed)
{
    unsigned characters = 0;
    unsigned long long value = 0;

    cursor = text;
    if (base == 1 || base > NO_DIGIT)
        errno = EINVAL;
    else
        value = __read_integer(fetch_from_string, base, is_signed, &characters);
    if (end != NULL)
        *end = (char *)text + characters;
    return value;
}

float strtof(const char *text, char **end) { return strtod(text, end); }
long double strtold(const char *text, char **end) { return strtod(text, end); }
double atof(const char *text) { return strtod(text, NULL); }
long long strtoll(const char *text, char **end, int base) { return string_to_integer(text, end, base, 1); }
unsigned long long strtoull(const char *text, char **end, int base) { return string_to_integer(text, end, base, 0); }
long long atoll(const char *text) { return strtoll(text, NULL, 10); }

/* Arithmetic */

long long llabs(long long n) { return n < 0 ? -n : n; }
ldiv_t ldiv(long n, long divisor) { return (ldiv_t){.quot = n / divisor, .rem = n % divisor}; }
lldiv_t lldiv(long long n, long long divisor) { return (lldiv_t){.quot = n / divisor, .rem = n % divisor}; }
