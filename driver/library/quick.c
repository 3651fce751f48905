/* Functions that gain from being compiled with the program: they take their arguments in zero page,
   and can be inlined or made for one radix, element size or comparison. Each takes the place of the
   function whose name it has after "__quick_", once the link shows that one to be cc65's. */

int __quick_abs(int value) { return value < 0 ? -value : value; }
long __quick_labs(long value) { return value < 0 ? -value : value; }

int __quick_memcmp(const unsigned char *left, const unsigned char *right, unsigned count)
{
    unsigned i;

    for (i = 0; i != count; ++i)
        if (left[i] != right[i])
            return left[i] < right[i] ? -1 : 1;
    return 0;
}

int __quick_strncmp(const unsigned char *left, const unsigned char *right, unsigned count)
{
    unsigned i;

    for (i = 0; i != count; ++i) {
        if (left[i] != right[i])
            return left[i] < right[i] ? -1 : 1;
        if (left[i] == 0)
            break;
    }
    return 0;
}

/* Other targets' tables also count inverse or accented characters. */
#if defined(__SIM6502__) || defined(__SIM65C02__) || defined(__CBM__) && !defined(__GEOS__)

#define IS_BETWEEN(c, first, last) ((unsigned)(c) - (first) <= (last) - (first))

int __quick_isdigit(int c) { return IS_BETWEEN(c, '0', '9'); }
int __quick_islower(int c) { return IS_BETWEEN(c, 'a', 'z'); }
int __quick_isupper(int c) { return IS_BETWEEN(c, 'A', 'Z'); }

/* The two cases differ in one bit. */
int __quick_isalpha(int c) { return IS_BETWEEN(c | ('a' ^ 'A'), 'a' | 'A', 'z' | 'Z'); }
int __quick_isalnum(int c) { return __quick_isalpha(c) || __quick_isdigit(c); }
int __quick_isxdigit(int c) { return __quick_isdigit(c) || IS_BETWEEN(c | ('a' ^ 'A'), 'a' | 'A', 'f' | 'F'); }
int __quick_tolower(int c) { return __quick_isupper(c) ? c ^ ('a' ^ 'A') : c; }
int __quick_toupper(int c) { return __quick_islower(c) ? c ^ ('a' ^ 'A') : c; }

#ifndef __CBM__
int __quick_isspace(int c) { return c == ' ' || IS_BETWEEN(c, 9, 13); }
#endif

#endif

char *__quick_strcat(char *to, const char *from)
{
    char *end = to;
    unsigned i;

    while (*end != 0)
        ++end;
    for (i = 0; (end[i] = from[i]) != 0; ++i)
        ;
    return to;
}

char *__quick_strncpy(char *to, const char *from, unsigned count)
{
    unsigned i;
    char c = 1;

    for (i = 0; i != count; ++i) {
        if (c != 0)
            c = from[i];
        to[i] = c;
    }
    return to;
}

char *__quick_strstr(const char *text, const char *wanted)
{
    unsigned i;

    if (*wanted == 0)
        return (char *)text;
    for (; *text != 0; ++text)
        if (*text == *wanted)
            for (i = 1;; ++i) {
                if (wanted[i] == 0)
                    return (char *)text;
                if (wanted[i] != text[i])
                    break;
            }
    return 0;
}

/* The body of a function that reads a decimal number of this type from `text`. */
#define READ_NUMBER(type)                               \
    {                                                   \
        unsigned type value = 0;                        \
        char first, digit;                              \
                                                        \
        while ((first = *text) == ' ' || first == '\t') \
            ++text;                                     \
        if (first == '-' || first == '+')               \
            ++text;                                     \
        while ((digit = *text++ - '0') < 10)            \
            value = 10 * value + digit;                 \
        return first == '-' ? -value : value;           \
    }

int __quick_atoi(const char *text) READ_NUMBER(int)
long __quick_atol(const char *text) READ_NUMBER(long)

/* The body of a function that writes `value` to `text`. */
#define WRITE_NUMBER                                           \
    {                                                          \
        char digits[8 * sizeof value], count = 0, i = 0;       \
                                                               \
        do                                                     \
            digits[count++] = value % (char)radix;             \
        while ((value /= (char)radix) != 0);                   \
        do {                                                   \
            char digit = digits[--count];                      \
                                                               \
            text[i++] = digit + (digit < 10 ? '0' : 'A' - 10); \
        } while (count != 0);                                  \
        text[i] = 0;                                           \
        return text;                                           \
    }

char *__quick_utoa(unsigned value, char *text, int radix) WRITE_NUMBER
char *__quick_ultoa(unsigned long value, char *text, int radix) WRITE_NUMBER

/* Only decimal numbers have a sign. */
char *__quick_itoa(int value, char *text, int radix)
{
    char is_negative = value < 0 && radix == 10;

    *text = '-';
    __quick_utoa(is_negative ? -value : value, text + is_negative, radix);
    return text;
}

char *__quick_ltoa(long value, char *text, int radix)
{
    char is_negative = value < 0 && radix == 10;

    *text = '-';
    __quick_ultoa(is_negative ? -value : value, text + is_negative, radix);
    return text;
}

static void exchange(char *left, char *right, unsigned size)
{
    unsigned i;

    for (i = 0; i != size; ++i) {
        char held = left[i];

        left[i] = right[i];
        right[i] = held;
    }
}

/* It parts each run around its first element, as cc65's does, so equal elements end in the same
   order. The longer part waits, and so no more than 16 ever do. */
void __quick_qsort(char *first, unsigned count, unsigned size, int (*compare)(const void *, const void *))
{
    char *waiting_first[16], *waiting_end[16], waiting = 0;
    char *end = first + count * size;

    for (;;) {
        char *low = first + size, *high = end - size;

        if (low >= end) {
            if (waiting-- == 0)
                return;
            first = waiting_first[waiting];
            end = waiting_end[waiting];
            continue;
        }
        for (;;) {
            while (low <= high && compare(first, low) >= 0)
                low += size;
            while (low <= high && compare(first, high) < 0)
                high -= size;
            if (low > high)
                break;
            exchange(low, high, size);
            low += size;
            high -= size;
        }
        exchange(first, high, size);
        if ((unsigned)(high - first) < (unsigned)(end - high)) {
            waiting_first[waiting] = high + size;
            waiting_end[waiting++] = end;
            end = high;
        } else {
            waiting_first[waiting] = first;
            waiting_end[waiting++] = high;
            first = high + size;
        }
    }
}
