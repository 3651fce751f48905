/* printf and its kin, for programs that print floats or long longs, which cc65's cannot. Each
   takes the place of the function whose name it has after "__wide_". */

enum { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATE = 8, ZEROS = 16, UPPER = 32 };

enum { WHOLE_BYTES = 16, HEXADECIMAL_DIGITS = 7 }; /* The most that a float needs. */

/* The conversion in hand. */
static uint8_t flags;
static int width, precision;
static char prefix[3];
static uint8_t prefix_length;

/* Its number, low byte first, and the values of its digits, the first digit first. */
static uint8_t bytes[FRACTION_BYTES + WHOLE_BYTES];
static uint8_t digits[MOST_DIGITS];
static uint8_t length;
static int point; /* How many digits come before it. */

static void put_text(const char *text, unsigned characters)
{
    for (; characters != 0; --characters)
        put(*text++);
}

static void repeat(char c, int times)
{
    while (times-- > 0)
        put(c);
}

static char in_case(char lower)
{
    return flags & UPPER ? lower - 'a' + 'A' : lower;
}

/* Puts what goes before a field's characters, and leaves the spaces to follow in `width`. */
static void open_field(int characters)
{
    int padding = width - characters - prefix_length;

    width = flags & LEFT ? padding : 0;
    if (!(flags & (LEFT | ZEROS)))
        repeat(' ', padding);
    put_text(prefix, prefix_length);
    if ((flags & (LEFT | ZEROS)) == ZEROS)
        repeat('0', padding);
}

static void set_sign(uint8_t is_negative)
{
    prefix[0] = is_negative ? '-' : flags & PLUS ? '+' : ' ';
    prefix_length = is_negative || flags & (PLUS | SPACE);
}

static void add_hexadecimal_prefix(void)
{
    prefix[prefix_length++] = '0';
    prefix[prefix_length++] = in_case('x');
}

/* Digits outside those found are zeros. */
static void put_digits(int first, int end)
{
    for (; first < end; ++first) {
        uint8_t digit = (unsigned)first < length ? digits[first] : 0;

        put(digit < 10 ? '0' + digit : in_case('a' + digit - 10));
    }
}

/* Divides the number in those bytes down to zero. It gives no leading zeros. */
static void find_whole_digits(uint8_t first, uint8_t end, uint8_t base)
{
    uint8_t i, j, rest;

    for (length = 0;; digits[length++] = rest) {
        while (end != first && bytes[end - 1] == 0)
            --end;
        if (end == first)
            break;
        for (rest = 0, i = end; i-- != first;) {
            unsigned part = rest << 8 | bytes[i];

            bytes[i] = part / base;
            rest = part % base;
        }
    }
    for (i = 0, j = length; i < j; ++i) {
        rest = digits[--j];
        digits[j] = digits[i];
        digits[i] = rest;
    }
}

static void print_integer(uint8_t base, uint8_t is_signed)
{
    uint8_t i, is_negative;
    unsigned carry;
    int zeros;

    arguments -= size == 1 ? 2 : size;
    is_negative = is_signed && arguments[size - 1] >= 0x80;
    for (i = 0, carry = is_negative; i < size; ++i, carry >>= 8)
        bytes[i] = carry += is_negative ? 0xFF - arguments[i] : arguments[i];
    if (is_signed)
        set_sign(is_negative);
    find_whole_digits(0, size, base);

    if (precision >= 0)
        flags &= ~ZEROS;
    zeros = (precision < 0 ? 1 : precision) - length;
    if (zeros <= 0)
        zeros = flags & ALTERNATE && base == 8;
    if (flags & ALTERNATE && base == 16 && length != 0)
        add_hexadecimal_prefix();
    open_field(zeros + length);
    put_digits(-zeros, length);
}

/* Multiplies the fraction by ten for each exact digit, until there are enough to round: `precision`
   and one more, counted from the point or from the first digit. A last 1 stands for all the rest. */
static void find_float_digits(uint32_t mantissa, uint8_t exponent, uint8_t is_fixed)
{
    unsigned lowest_bit = exponent + (8 * FRACTION_BYTES - BIAS - 23);
    uint8_t i, first = lowest_bit / 8, end = first;

    for (i = 0; i < sizeof bytes; ++i)
        bytes[i] = 0;
    for (mantissa <<= lowest_bit % 8; mantissa != 0; mantissa >>= 8)
        bytes[end++] = mantissa;
    find_whole_digits(FRACTION_BYTES, end > FRACTION_BYTES ? end : FRACTION_BYTES, 10);
    for (point = length;;) {
        uint8_t carry = 0;

        while (first < FRACTION_BYTES && bytes[first] == 0)
            ++first;
        if (first >= FRACTION_BYTES)
            break;
        if (length - (is_fixed ? point : 1) > precision) {
            digits[length++] = 1;
            break;
        }
        for (i = first; i != FRACTION_BYTES; ++i) {
            unsigned product = bytes[i] * 10 + carry;

            bytes[i] = product;
            carry = product >> 8;
        }
        if (carry != 0 || length != 0)
            digits[length++] = carry;
        else
            --point;
    }
    if (length == 0)
        point = 1;
}

static void drop_trailing_zeros(void)
{
    while (length != 0 && digits[length - 1] == 0)
        --length;
}

/* To the nearest number of `kept` digits, or on a tie to the even one. */
static void round_digits(int kept, uint8_t base)
{
    uint8_t next, is_odd, goes_up;

    drop_trailing_zeros();
    if (kept < 0 || kept >= length)
        return;
    next = digits[kept];
    is_odd = kept > 0 && digits[kept - 1] & 1;
    goes_up = next > base / 2 || (next == base / 2 && (is_odd || length > kept + 1));
    length = kept;
    if (goes_up) {
        while (length != 0 && digits[length - 1] == base - 1)
            --length;
        if (length == 0) {
            digits[length++] = 0;
            ++point;
        }
        ++digits[length - 1];
    }
    drop_trailing_zeros();
}

/* With `precision` digits after a point that follows the first `whole` digits. */
static void put_number(int whole, uint8_t suffix_length)
{
    uint8_t shows_point = precision > 0 || flags & ALTERNATE;
    int first = whole > 0 ? 0 : whole - 1;

    open_field(whole - first + shows_point + precision + suffix_length);
    put_digits(first, whole);
    if (shows_point)
        put('.');
    put_digits(whole, whole + precision);
}

/* With one digit before the point. The power is of ten after an 'e', and of two after a 'p'. */
static void put_scientific(char letter, int power)
{
    uint8_t magnitude = power < 0 ? -power : power;
    uint8_t has_hundreds = magnitude >= 100, has_tens = magnitude >= 10 || letter == 'e';

    put_number(1, 3 + has_tens + has_hundreds);
    put(in_case(letter));
    put(power < 0 ? '-' : '+');
    if (has_hundreds) {
        put('1');
        magnitude -= 100;
    }
    if (has_tens)
        put('0' + magnitude / 10);
    put('0' + magnitude % 10);
}

/* For %a. The mantissa has 24 bits, and the exponent is biased. */
static void put_hexadecimal_float(uint32_t mantissa, int exponent)
{
    uint8_t i;

    if (mantissa == 0)
        exponent = BIAS;
    /* This leaves the leading one alone in the top byte, as the first digit. */
    for (mantissa <<= 1; mantissa != 0 && mantissa < 2 * LEADING_ONE; mantissa <<= 1)
        --exponent;
    for (i = length = HEXADECIMAL_DIGITS; i-- != 0; mantissa >>= 4)
        digits[i] = mantissa & 15;
    round_digits(precision < 0 ? length : precision + 1, 16);
    if (precision < 0)
        precision = length - (length != 0);
    add_hexadecimal_prefix();
    put_scientific('p', exponent - BIAS);
}

/* Rounds for %g, and gives the style that it then stands for. */
static char choose_style(void)
{
    int significant = precision == 0 ? 1 : precision;
    char style;

    round_digits(significant, 10);
    style = point < -3 || point > significant ? 'e' : 'f';
    precision = (flags & ALTERNATE ? significant : length) - (style == 'e' ? 1 : point);
    if (precision < 0)
        precision = 0;
    return style;
}

static void print_float(char style)
{
    uint32_t bits = va_arg(arguments, uint32_t);
    uint32_t mantissa = bits & (LEADING_ONE - 1);
    uint8_t exponent = bits >> 23;

    set_sign(bits >> 31);
    if (exponent == 255) {
        const char *name = mantissa != 0 ? "nan" : "inf";

        flags &= ~ZEROS;
        open_field(3);
        while (*name)
            put(in_case(*name++));
        return;
    }
    mantissa = exponent != 0 ? mantissa | LEADING_ONE : mantissa << 1;
    if (style == 'a') {
        put_hexadecimal_float(mantissa, exponent);
        return;
    }
    if (precision < 0)
        precision = 6;
    find_float_digits(mantissa, exponent, style == 'f');
    if (style == 'g')
        style = choose_style();
    round_digits(precision + (style == 'e' ? 1 : point), 10);
    if (style == 'e')
        put_scientific('e', point - 1);
    else
        put_number(point, 0);
}

static void print_string(void)
{
    const char *text = va_arg(arguments, const char *);
    unsigned characters = 0;

    while (characters != (unsigned)precision && text[characters] != 0)
        ++characters;
    open_field(characters);
    put_text(text, characters);
}

static void convert(char letter)
{
    if (letter >= 'A' && letter <= 'Z') {
        flags |= UPPER;
        letter += 'a' - 'A';
    }
    switch (letter) {
    case 'd': case 'i': case 'u': print_integer(10, letter != 'u'); break;
    case 'o': print_integer(8, 0); break;
    case 'p': flags |= ALTERNATE; /* Falls through. */
    case 'x': print_integer(16, 0); break;
    case 'a': case 'e': case 'f': case 'g': print_float(letter); break;
    case 's': print_string(); break;
    case 'n': store_count(count + used); break;
    default:
        open_field(1);
        put(letter == 'c' ? va_arg(arguments, int) : letter);
    }
    repeat(' ', width);
}

static uint8_t flag_of(char c)
{
    return c == '-' ? LEFT : c == '+' ? PLUS : c == ' ' ? SPACE : c == '#' ? ALTERNATE : c == '0' ? ZEROS : 0;
}

static const char *read_number(const char *format, int *number)
{
    if (*format != '*')
        return read_decimal(format, number);
    *number = va_arg(arguments, int);
    return format + 1;
}

/* Reads what stands between a % and its letter. */
static const char *read_options(const char *format)
{
    uint8_t flag;

    prefix_length = 0;
    for (flags = 0; (flag = flag_of(*format)) != 0; ++format)
        flags |= flag;
    format = read_number(format, &width);
    if (width < 0) {
        flags |= LEFT;
        width = -width;
    }
    precision = -1;
    if (*format == '.')
        format = read_number(format + 1, &precision);
    return read_size(format);
}

static int print(const char *format, va_list given)
{
    arguments = given;
    for (; *format != 0; ++format) {
        if (*format != '%') {
            put(*format);
            continue;
        }
        format = read_options(format + 1);
        if (*format == 0)
            break;
        convert(*format);
    }
    flush();
    return count;
}

int __fastcall__ __wide_vfprintf(FILE *target, const char *format, va_list given)
{
    open_file(target);
    return print(format, given);
}

int __fastcall__ __wide_vsnprintf(char *target, size_t limit, const char *format, va_list given)
{
    open_string(target, limit);
    return print(format, given);
}

int __fastcall__ __wide_vcprintf(const char *format, va_list given)
{
    open_screen();
    return print(format, given);
}

int __fastcall__ __wide_vprintf(const char *format, va_list given)
{
    return __wide_vfprintf(stdout, format, given);
}

int __fastcall__ __wide_vsprintf(char *target, const char *format, va_list given)
{
    return __wide_vsnprintf(target, LONGEST_STRING, format, given);
}

int __wide_printf(const char *format, ...) FORWARD(__wide_vprintf, format)
int __wide_cprintf(const char *format, ...) FORWARD(__wide_vcprintf, format)
int __wide_fprintf(FILE *target, const char *format, ...) FORWARD(__wide_vfprintf, target, format)
int __wide_sprintf(char *target, const char *format, ...) FORWARD(__wide_vsprintf, target, format)
int __wide_snprintf(char *target, size_t limit, const char *format, ...)
    FORWARD(__wide_vsnprintf, target, limit, format)
