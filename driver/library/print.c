/* printf and its kin, for programs that print floats or long longs, which cc65's cannot. Each
   takes the place of the function whose name it has after "__wide_". */
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

void __fastcall__ cputc(char c);

enum { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATE = 8, ZEROS = 16, UPPER = 32 };

/* A float has at most 39 digits before its point, and 112 from its first to its last that is not
   zero. As a binary number it needs 16 bytes before the point and 19 after. */
enum { MOST_DIGITS = 113, WHOLE_BYTES = 16, FRACTION_BYTES = 19 };

typedef struct Printer {
    void (*write)(struct Printer *, const char *, unsigned);
    void *target;
    size_t room; /* In a string. */
    int count;   /* Negative after an error. */
    va_list arguments;

    /* The conversion in hand. */
    uint8_t flags, size;
    int width, precision;
    char prefix[2];
    uint8_t prefix_length;

    /* Its number, low byte first, and the values of its digits, the first digit first. */
    uint8_t bytes[FRACTION_BYTES + WHOLE_BYTES];
    uint8_t digits[MOST_DIGITS];
    uint8_t length;
    int point; /* How many digits come before it. */
} Printer;

static void put_text(Printer *p, const char *text, unsigned length)
{
    if (length != 0 && p->count >= 0) {
        p->count += length;
        p->write(p, text, length);
    }
}

static void put(Printer *p, char c) { put_text(p, &c, 1); }

static void repeat(Printer *p, char c, int times)
{
    while (times-- > 0)
        put(p, c);
}

static char in_case(const Printer *p, char lower)
{
    return p->flags & UPPER ? lower - 'a' + 'A' : lower;
}

/* Puts what goes before a field's `length` characters, and leaves the spaces to follow in `width`. */
static void open_field(Printer *p, int length)
{
    int padding = p->width - length - p->prefix_length;

    p->width = p->flags & LEFT ? padding : 0;
    if (!(p->flags & (LEFT | ZEROS)))
        repeat(p, ' ', padding);
    put_text(p, p->prefix, p->prefix_length);
    if ((p->flags & (LEFT | ZEROS)) == ZEROS)
        repeat(p, '0', padding);
}

static void set_sign(Printer *p, uint8_t is_negative)
{
    p->prefix[0] = is_negative ? '-' : p->flags & PLUS ? '+' : ' ';
    p->prefix_length = is_negative || p->flags & (PLUS | SPACE);
}

/* Digits outside those found are zeros. */
static void put_digits(Printer *p, int first, int end)
{
    for (; first < end; ++first) {
        uint8_t digit = (unsigned)first < p->length ? p->digits[first] : 0;

        put(p, digit < 10 ? '0' + digit : in_case(p, 'a' + digit - 10));
    }
}

/* Divides the number down to zero. It gives no leading zeros. */
static void find_whole_digits(Printer *p, uint8_t *number, uint8_t size, uint8_t base)
{
    uint8_t i, rest, *low, *high;

    for (p->length = 0;; p->digits[p->length++] = rest) {
        while (size != 0 && number[size - 1] == 0)
            --size;
        if (size == 0)
            break;
        for (rest = 0, i = size; i-- != 0;) {
            unsigned part = rest << 8 | number[i];

            number[i] = part / base;
            rest = part % base;
        }
    }
    for (low = p->digits, high = low + p->length; low < high; ++low) {
        rest = *--high;
        *high = *low;
        *low = rest;
    }
}

static void print_integer(Printer *p, uint8_t base, uint8_t is_signed)
{
    uint8_t i, is_negative;
    unsigned carry;
    int zeros;

    p->arguments -= p->size == 1 ? 2 : p->size;
    is_negative = is_signed && p->arguments[p->size - 1] >= 0x80;
    for (i = 0, carry = is_negative; i < p->size; ++i, carry >>= 8)
        p->bytes[i] = carry += is_negative ? 0xFF - p->arguments[i] : p->arguments[i];
    if (is_signed)
        set_sign(p, is_negative);
    find_whole_digits(p, p->bytes, p->size, base);

    if (p->precision >= 0)
        p->flags &= ~ZEROS;
    zeros = (p->precision < 0 ? 1 : p->precision) - p->length;
    if (zeros <= 0)
        zeros = p->flags & ALTERNATE && base == 8;
    if (p->flags & ALTERNATE && base == 16 && p->length != 0) {
        p->prefix[0] = '0';
        p->prefix[1] = in_case(p, 'x');
        p->prefix_length = 2;
    }
    open_field(p, zeros + p->length);
    put_digits(p, -zeros, p->length);
}

/* Multiplies the fraction by ten until nothing is left of it, which gives every digit exactly. */
static void find_float_digits(Printer *p, uint32_t mantissa, uint8_t exponent)
{
    unsigned lowest_bit = exponent + (8 * FRACTION_BYTES - 150);
    uint8_t i, first = 0;

    for (i = 0; i < sizeof p->bytes; ++i)
        p->bytes[i] = 0;
    for (mantissa <<= lowest_bit % 8, i = lowest_bit / 8; mantissa != 0; mantissa >>= 8)
        p->bytes[i++] = mantissa;
    find_whole_digits(p, p->bytes + FRACTION_BYTES, WHOLE_BYTES, 10);
    for (p->point = p->length;;) {
        unsigned carry = 0;

        while (first < FRACTION_BYTES && p->bytes[first] == 0)
            ++first;
        if (first == FRACTION_BYTES)
            break;
        for (i = first; i < FRACTION_BYTES; ++i, carry >>= 8)
            p->bytes[i] = carry += p->bytes[i] * 10;
        if (carry != 0 || p->length != 0)
            p->digits[p->length++] = carry;
        else
            --p->point;
    }
    if (p->length == 0)
        p->point = 1;
}

static void drop_trailing_zeros(Printer *p)
{
    while (p->length != 0 && p->digits[p->length - 1] == 0)
        --p->length;
}

/* To the nearest number of `count` digits, or on a tie to the even one. */
static void round_digits(Printer *p, int count)
{
    uint8_t next, is_odd, goes_up;

    drop_trailing_zeros(p);
    if (count < 0 || count >= p->length)
        return;
    next = p->digits[count];
    is_odd = count > 0 && p->digits[count - 1] & 1;
    goes_up = next > 5 || (next == 5 && (is_odd || p->length > count + 1));
    p->length = count;
    if (goes_up) {
        while (p->length != 0 && p->digits[p->length - 1] == 9)
            --p->length;
        if (p->length == 0) {
            p->digits[p->length++] = 0;
            ++p->point;
        }
        ++p->digits[p->length - 1];
    }
    drop_trailing_zeros(p);
}

/* With `precision` digits after a point that follows the first `point` digits. */
static void put_decimal(Printer *p, int point, uint8_t suffix_length)
{
    uint8_t shows_point = p->precision > 0 || p->flags & ALTERNATE;
    int first = point > 0 ? 0 : point - 1;

    open_field(p, point - first + shows_point + p->precision + suffix_length);
    put_digits(p, first, point);
    if (shows_point)
        put(p, '.');
    put_digits(p, point, point + p->precision);
}

static void put_scientific(Printer *p)
{
    uint8_t magnitude = p->point < 1 ? 1 - p->point : p->point - 1;

    put_decimal(p, 1, 4);
    put(p, in_case(p, 'e'));
    put(p, p->point < 1 ? '-' : '+');
    put(p, '0' + magnitude / 10);
    put(p, '0' + magnitude % 10);
}

/* Rounds for %g, and gives the style that it then stands for. */
static char choose_style(Printer *p)
{
    int significant = p->precision == 0 ? 1 : p->precision;
    char style;

    round_digits(p, significant);
    style = p->point < -3 || p->point > significant ? 'e' : 'f';
    p->precision = (p->flags & ALTERNATE ? significant : p->length) - (style == 'e' ? 1 : p->point);
    if (p->precision < 0)
        p->precision = 0;
    return style;
}

static void print_float(Printer *p, char style)
{
    uint32_t bits = va_arg(p->arguments, uint32_t);
    uint32_t mantissa = bits & 0x7FFFFF;
    uint8_t exponent = bits >> 23;

    set_sign(p, bits >> 31);
    if (exponent == 255) {
        const char *name = mantissa != 0 ? "nan" : "inf";

        p->flags &= ~ZEROS;
        open_field(p, 3);
        while (*name)
            put(p, in_case(p, *name++));
        return;
    }
    find_float_digits(p, exponent != 0 ? mantissa | 0x800000 : mantissa << 1, exponent);
    if (p->precision < 0)
        p->precision = 6;
    if (style == 'g')
        style = choose_style(p);
    round_digits(p, p->precision + (style == 'e' ? 1 : p->point));
    if (style == 'e')
        put_scientific(p);
    else
        put_decimal(p, p->point, 0);
}

static void print_string(Printer *p)
{
    const char *text = va_arg(p->arguments, const char *);
    unsigned length = 0;

    while (length != (unsigned)p->precision && text[length] != 0)
        ++length;
    open_field(p, length);
    put_text(p, text, length);
}

static void store_count(Printer *p)
{
    uint8_t *place = va_arg(p->arguments, uint8_t *);
    unsigned count = p->count;

    for (; p->size != 0; --p->size, count >>= 8)
        *place++ = count;
}

static void convert(Printer *p, char letter)
{
    if (letter >= 'A' && letter <= 'Z') {
        p->flags |= UPPER;
        letter += 'a' - 'A';
    }
    switch (letter) {
    case 'd': case 'i': case 'u': print_integer(p, 10, letter != 'u'); break;
    case 'o': print_integer(p, 8, 0); break;
    case 'p': p->flags |= ALTERNATE; /* Falls through. */
    case 'x': print_integer(p, 16, 0); break;
    case 'e': case 'f': case 'g': print_float(p, letter); break;
    case 's': print_string(p); break;
    case 'n': store_count(p); break;
    default:
        open_field(p, 1);
        put(p, letter == 'c' ? va_arg(p->arguments, int) : letter);
    }
    repeat(p, ' ', p->width);
}

static uint8_t flag_of(char c)
{
    return c == '-' ? LEFT : c == '+' ? PLUS : c == ' ' ? SPACE : c == '#' ? ALTERNATE : c == '0' ? ZEROS : 0;
}

static const char *read_number(Printer *p, const char *format, int *number)
{
    if (*format == '*') {
        *number = va_arg(p->arguments, int);
        return format + 1;
    }
    for (*number = 0; *format >= '0' && *format <= '9'; ++format)
        *number = *number * 10 + (*format - '0');
    return format;
}

/* Reads what stands between a % and its letter. */
static const char *read_options(Printer *p, const char *format)
{
    uint8_t flag;

    p->prefix_length = 0;
    for (p->flags = 0; (flag = flag_of(*format)) != 0; ++format)
        p->flags |= flag;
    format = read_number(p, format, &p->width);
    if (p->width < 0) {
        p->flags |= LEFT;
        p->width = -p->width;
    }
    p->precision = -1;
    if (*format == '.')
        format = read_number(p, format + 1, &p->precision);
    for (p->size = sizeof(int);; ++format) {
        if (*format == 'l' || *format == 'j')
            p->size = p->size < sizeof(long) ? sizeof(long) : sizeof(long long);
        else if (*format == 'h')
            p->size = format[-1] == 'h' ? sizeof(char) : sizeof(short);
        else if (*format != 'z' && *format != 't' && *format != 'L')
            return format;
    }
}

static int print(void (*write)(Printer *, const char *, unsigned), void *target, size_t room,
                 const char *format, va_list arguments)
{
    Printer printer;

    printer.write = write;
    printer.target = target;
    printer.room = room;
    printer.count = 0;
    printer.arguments = arguments;
    for (;;) {
        const char *text = format;

        while (*format != 0 && *format != '%')
            ++format;
        put_text(&printer, text, format - text);
        if (*format == 0 || *(format = read_options(&printer, format + 1)) == 0)
            return printer.count;
        convert(&printer, *format++);
    }
}

static void write_file(Printer *p, const char *text, unsigned length)
{
    if (fwrite(text, 1, length, p->target) != length)
        p->count = -1;
}

static void write_string(Printer *p, const char *text, unsigned length)
{
    char *end = p->target;

    for (; length != 0 && p->room > 1; --length, --p->room)
        *end++ = *text++;
    if (p->room != 0)
        *end = 0;
    p->target = end;
}

static void write_screen(Printer *p, const char *text, unsigned length)
{
    (void)p;
    while (length-- != 0)
        cputc(*text++);
}

int __fastcall__ __wide_vfprintf(FILE *file, const char *format, va_list arguments)
{
    return print(write_file, file, 0, format, arguments);
}

int __fastcall__ __wide_vsnprintf(char *string, size_t size, const char *format, va_list arguments)
{
    if (size != 0)
        *string = 0;
    return print(write_string, string, size, format, arguments);
}

int __fastcall__ __wide_vcprintf(const char *format, va_list arguments)
{
    return print(write_screen, NULL, 0, format, arguments);
}

int __fastcall__ __wide_vprintf(const char *format, va_list arguments)
{
    return __wide_vfprintf(stdout, format, arguments);
}

int __fastcall__ __wide_vsprintf(char *string, const char *format, va_list arguments)
{
    return __wide_vsnprintf(string, SIZE_MAX, format, arguments);
}

/* The body of a function that hands on the arguments after `format`. */
#define FORWARD(function, ...)                \
    {                                         \
        va_list arguments;                    \
        va_start(arguments, format);          \
        return function(__VA_ARGS__, arguments); \
    }

int __wide_printf(const char *format, ...) FORWARD(__wide_vprintf, format)
int __wide_cprintf(const char *format, ...) FORWARD(__wide_vcprintf, format)
int __wide_fprintf(FILE *file, const char *format, ...) FORWARD(__wide_vfprintf, file, format)
int __wide_sprintf(char *string, const char *format, ...) FORWARD(__wide_vsprintf, string, format)
int __wide_snprintf(char *string, size_t size, const char *format, ...)
    FORWARD(__wide_vsnprintf, string, size, format)
