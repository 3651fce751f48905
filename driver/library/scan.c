/* scanf and its kin, for programs that read floats or long longs, which cc65's cannot. Each takes
   the place of the function whose name it has after "__wide_". */
#include <conio.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* These are in numbers.c. */
double __read_float(int (*source)(void), unsigned *characters);
unsigned long long __read_integer(int (*source)(void), uint8_t base, uint8_t is_signed, unsigned *characters);

static int (*get)(void);
static FILE *file;
static const char *string;

/* A character is read only when it must be looked at, since that may wait for a key. */
static int held;
static uint8_t is_held;
static unsigned taken;

/* The conversion in hand. */
static uint8_t stores;
static unsigned width, offered;
static const char *set, *set_end;

static int get_from_file(void) { return fgetc(file); }
static int get_from_string(void) { return *string != 0 ? *string++ : EOF; }

static int get_from_keyboard(void)
{
    char c = cgetc();

    cputc(c);
    return c;
}

static int peek(void)
{
    if (!is_held)
        held = get();
    is_held = 1;
    return held;
}

static char take(void)
{
    is_held = 0;
    ++taken;
    return held;
}

static void skip_space(void)
{
    while (isspace(peek()))
        take();
}

static uint8_t match(char c)
{
    if (peek() != c)
        return 0;
    take();
    return 1;
}

/* Takes the character that it gave last, and gives the field's next. */
static int offer(void)
{
    if (offered != 0)
        take();
    return offered++ != width ? peek() : EOF;
}

/* For a number that was read. It fails if more was taken than belongs to it, as in "1e". */
static uint8_t store_number(const void *value, uint8_t bytes, unsigned characters)
{
    if (characters == 0 || characters != offered - 1)
        return 0;
    if (stores)
        memcpy(va_arg(arguments, void *), value, bytes);
    return 1;
}

static uint8_t scan_integer(uint8_t base, uint8_t is_signed)
{
    unsigned characters;
    unsigned long long value = __read_integer(offer, base, is_signed, &characters);

    return store_number(&value, size, characters);
}

static uint8_t scan_float(void)
{
    unsigned characters;
    double value = __read_float(offer, &characters);

    return store_number(&value, sizeof value, characters);
}

static uint8_t is_in_set(char c)
{
    uint8_t is_inverted = *set == '^';
    const char *first = set + is_inverted, *each;

    for (each = first; each != set_end; ++each)
        if (*each == '-' && each != first && each + 1 != set_end ? each[-1] <= c && c <= each[1] : *each == c)
            return !is_inverted;
    return is_inverted;
}

/* For %c, %s and %[. */
static uint8_t scan_text(char letter)
{
    char *place = stores ? va_arg(arguments, char *) : NULL;
    int c;

    while ((c = offer()) != EOF && (letter == 'c' || (letter == 's' ? !isspace(c) : is_in_set(c))))
        if (stores)
            *place++ = c;
    if (letter == 'c')
        return offered > width;
    if (offered > 1 && stores)
        *place = 0;
    return offered > 1;
}

static uint8_t convert(char letter)
{
    offered = 0;
    switch (letter) {
    case 'd': case 'u': return scan_integer(10, letter == 'd');
    case 'i': return scan_integer(0, 1);
    case 'o': return scan_integer(8, 0);
    case 'p': case 'x': return scan_integer(16, 0);
    case 'a': case 'e': case 'f': case 'g': return scan_float();
    case 'c': case 's': case '[': return scan_text(letter);
    default: return 0;
    }
}

/* Reads what stands between a % and its letter. */
static const char *read_options(const char *format)
{
    int number;

    stores = *format != '*';
    format = read_size(read_decimal(format + !stores, &number));
    width = number != 0 ? number : *format == 'c' ? 1 : SIZE_MAX - 1;
    return format;
}

/* Gives the place of the closing bracket, or null. */
static const char *read_set(const char *bracket)
{
    const char *first = bracket + 1 + (bracket[1] == '^');

    set = bracket + 1;
    return set_end = *first != 0 ? strchr(first + 1, ']') : NULL;
}

static int scan(int (*source)(void), const char *format, va_list given)
{
    int stored = 0;
    char letter;

    get = source;
    arguments = given;
    is_held = taken = 0;
    for (; *format != 0; ++format) {
        if (isspace(*format)) {
            skip_space();
            continue;
        }
        if (*format != '%') {
            if (match(*format))
                continue;
            return stored == 0 && held == EOF ? EOF : stored;
        }
        format = read_options(format + 1);
        letter = tolower(*format);
        if (letter == 0 || (letter == '[' && (format = read_set(format)) == NULL))
            break;
        if (letter == 'n') {
            if (stores)
                store_count(taken);
            continue;
        }
        if (letter != 'c' && letter != '[')
            skip_space();
        if (peek() == EOF)
            return stored == 0 ? EOF : stored;
        if (letter == '%' ? !match('%') : !convert(letter))
            break;
        stored += stores && letter != '%';
    }
    return stored;
}

int __fastcall__ __wide_vfscanf(FILE *source, const char *format, va_list given)
{
    int stored;

    file = source;
    stored = scan(get_from_file, format, given);
    if (is_held && held != EOF)
        ungetc(held, source);
    return stored;
}

int __fastcall__ __wide_vsscanf(const char *source, const char *format, va_list given)
{
    string = source;
    return scan(get_from_string, format, given);
}

int __fastcall__ __wide_vcscanf(const char *format, va_list given) { return scan(get_from_keyboard, format, given); }
int __fastcall__ __wide_vscanf(const char *format, va_list given) { return __wide_vfscanf(stdin, format, given); }

int __wide_scanf(const char *format, ...) FORWARD(__wide_vscanf, format)
int __wide_cscanf(const char *format, ...) FORWARD(__wide_vcscanf, format)
int __wide_fscanf(FILE *source, const char *format, ...) FORWARD(__wide_vfscanf, source, format)
int __wide_sscanf(const char *source, const char *format, ...) FORWARD(__wide_vsscanf, source, format)
