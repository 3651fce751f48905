/* Functions that cost less than a call into cc65's library does. Each takes the place of the
   function whose name it has after "__short_". */

int __short_abs(int value) { return value < 0 ? -value : value; }
long __short_labs(long value) { return value < 0 ? -value : value; }

int __short_memcmp(const unsigned char *left, const unsigned char *right, unsigned count)
{
    unsigned i;

    for (i = 0; i != count; ++i)
        if (left[i] != right[i])
            return left[i] < right[i] ? -1 : 1;
    return 0;
}

int __short_strncmp(const unsigned char *left, const unsigned char *right, unsigned count)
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

int __short_isdigit(int c) { return IS_BETWEEN(c, '0', '9'); }
int __short_islower(int c) { return IS_BETWEEN(c, 'a', 'z'); }
int __short_isupper(int c) { return IS_BETWEEN(c, 'A', 'Z'); }

/* The two cases differ in one bit. */
int __short_isalpha(int c) { return IS_BETWEEN(c | ('a' ^ 'A'), 'a' | 'A', 'z' | 'Z'); }
int __short_isalnum(int c) { return __short_isalpha(c) || __short_isdigit(c); }
int __short_isxdigit(int c) { return __short_isdigit(c) || IS_BETWEEN(c | ('a' ^ 'A'), 'a' | 'A', 'f' | 'F'); }
int __short_tolower(int c) { return __short_isupper(c) ? c ^ ('a' ^ 'A') : c; }
int __short_toupper(int c) { return __short_islower(c) ? c ^ ('a' ^ 'A') : c; }

#ifndef __CBM__
int __short_isspace(int c) { return c == ' ' || IS_BETWEEN(c, 9, 13); }
#endif

#endif
