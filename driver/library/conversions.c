/* What printf and scanf have in common. This text goes ahead of print.c and scan.c. */
#include <stdarg.h>
#include <stdint.h>

static va_list arguments;
static uint8_t size; /* In bytes, of the integer that the conversion in hand takes. */

static const char *read_decimal(const char *format, int *number)
{
    for (*number = 0; *format >= '0' && *format <= '9'; ++format)
        *number = *number * 10 + (*format - '0');
    return format;
}

static const char *read_size(const char *format)
{
    for (size = sizeof(int);; ++format) {
        if (*format == 'l' || *format == 'j')
            size = size < sizeof(long) ? sizeof(long) : sizeof(long long);
        else if (*format == 'h')
            size = format[-1] == 'h' ? sizeof(char) : sizeof(short);
        else if (*format != 'z' && *format != 't' && *format != 'L')
            return format;
    }
}

/* For %n. */
static void store_count(unsigned total)
{
    uint8_t *place = va_arg(arguments, uint8_t *);

    for (; size != 0; --size, total >>= 8)
        *place++ = total;
}

/* The body of a function that hands on the arguments after `format`. */
#define FORWARD(function, ...)               \
    {                                        \
        va_list given;                       \
        va_start(given, format);             \
        return function(__VA_ARGS__, given); \
    }
