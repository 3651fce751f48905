/* The steps that a call of printf or its kin is cut into when its format is known: one to start,
   one for each conversion, and one to end. The optimiser drops what a program's formats leave
   unused.

   `text` is the format with a zero in place of each conversion. */

/* format_calls.cpp has the same list. */
enum { LEFT = 1, PLUS = 2, SPACE = 4, ZEROS = 8, UPPER = 16, HAS_PRECISION = 32 };

static const char *text;

/* The conversion in hand. Its digits are stored last first. */
static uint8_t flags;
static unsigned width, precision;
static char digits[11];
static uint8_t length;
static char sign;

/* Ends a conversion, and goes on to the next. */
static void put_text(void)
{
    char c;

    flags = sign = length = 0;
    width = precision = 0;
    while ((c = *text++) != 0)
        put(c);
}

static void start(const char *pieces)
{
    text = pieces;
    put_text();
}

/* Fills what `size` characters leave of the width. */
static void pad(char c, unsigned size)
{
    for (; width > size; --width)
        put(c);
}

static void put_number(void)
{
    uint8_t i = length;
    unsigned size;

    if (!(flags & HAS_PRECISION))
        precision = 1;
    size = (precision > i ? precision : i) + (sign != 0);
    if (!(flags & LEFT) && (flags & (ZEROS | HAS_PRECISION)) != ZEROS)
        pad(' ', size);
    if (sign != 0)
        put(sign);
    if (!(flags & LEFT))
        pad('0', size);
    for (; precision > i; --precision)
        put('0');
    while (i != 0)
        put(digits[--i]);
    pad(' ', size);
    put_text();
}

static void set_sign(uint8_t is_negative)
{
    sign = is_negative ? '-' : flags & PLUS ? '+' : flags & SPACE ? ' ' : 0;
}

void __print_to_fprintf(FILE *target, const char *pieces)
{
    open_file(target);
    start(pieces);
}

void __print_to_printf(const char *pieces) { __print_to_fprintf(stdout, pieces); }

void __print_to_snprintf(char *target, size_t size, const char *pieces)
{
    open_string(target, size);
    start(pieces);
}

void __print_to_sprintf(char *target, const char *pieces) { __print_to_snprintf(target, LONGEST_STRING, pieces); }

void __print_to_cprintf(const char *pieces)
{
    open_screen();
    start(pieces);
}

/* These three come before a conversion that needs them, in this order. */
void __print_flags(uint8_t chosen) { flags = chosen; }

void __print_width(int least)
{
    if (least < 0)
        flags |= LEFT;
    width = least < 0 ? -least : least;
}

void __print_precision(int wanted)
{
    if (wanted >= 0) {
        flags |= HAS_PRECISION;
        precision = wanted;
    }
}

void __print_unsigned(unsigned value)
{
    uint8_t i = length;

    for (; value != 0; value /= 10)
        digits[i++] = '0' + value % 10;
    length = i;
    put_number();
}

void __print_unsigned_long(unsigned long value)
{
    for (; value > 0xFFFF; value /= 10)
        digits[length++] = '0' + value % 10;
    __print_unsigned(value);
}

void __print_int(int value)
{
    set_sign(value < 0);
    __print_unsigned(value < 0 ? -value : value);
}

void __print_long(long value)
{
    set_sign(value < 0);
    __print_unsigned_long(value < 0 ? -value : value);
}

void __print_hexadecimal(unsigned long value)
{
    for (; value != 0; value >>= 4) {
        uint8_t digit = value & 15;

        digits[length++] = digit + (digit < 10 ? '0' : flags & UPPER ? 'A' - 10 : 'a' - 10);
    }
    put_number();
}

void __print_octal(unsigned long value)
{
    for (; value != 0; value >>= 3)
        digits[length++] = '0' + (value & 7);
    put_number();
}

void __print_character(char c)
{
    if (!(flags & LEFT))
        pad(' ', 1);
    put(c);
    pad(' ', 1);
    put_text();
}

void __print_string(const char *characters)
{
    unsigned size = 0, most = flags & HAS_PRECISION ? precision : SIZE_MAX;

    if (width != 0) {
        while (size != most && characters[size] != 0)
            ++size;
        if (!(flags & LEFT))
            pad(' ', size);
    }
    while ((!(flags & HAS_PRECISION) || most-- != 0) && *characters != 0)
        put(*characters++);
    pad(' ', size);
    put_text();
}

int __print_end(void)
{
    flush();
    return count;
}
