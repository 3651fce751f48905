/* Where both kinds of printf put their characters. This text goes ahead of formats.c and print.c. */
#include <errno.h>
#include <stdint.h>
#include <stdio.h>

void __fastcall__ cputc(char c);

static void (*write_buffer)(void);
static FILE *file;
static char *string;
static size_t room; /* In the string, with its last zero. */
static int count;   /* Negative after an error. */

static char buffer[32];
static uint8_t used;

static void write_file(void)
{
    if (used != 0 && fwrite(buffer, 1, used, file) != used)
        count = -1;
}

static void write_string(void)
{
    uint8_t i, fitting;

    if (room == 0)
        return;
    fitting = used < room ? used : room - 1;
    for (i = 0; i != fitting; ++i)
        string[i] = buffer[i];
    string[i] = 0;
    string += i;
    room -= i;
}

static void write_screen(void)
{
    uint8_t i;

    for (i = 0; i != used; ++i)
        cputc(buffer[i]);
}

static void open_output(void (*write)(void))
{
    write_buffer = write;
    count = used = 0;
}

static void open_file(FILE *target)
{
    file = target;
    open_output(write_file);
}

/* As in cc65, a size that has gone negative is refused. */
enum { LONGEST_STRING = 0x7FFF };

static void open_string(char *target, size_t limit)
{
    string = target;
    room = limit;
    open_output(write_string);
    if (limit > LONGEST_STRING || (target == NULL && limit != 0)) {
        errno = ERANGE;
        count = -1;
    }
}

static void open_screen(void) { open_output(write_screen); }

static void flush(void)
{
    if (count >= 0) {
        count += used;
        write_buffer();
    }
    used = 0;
}

static void put(char c)
{
    buffer[used] = c;
    if (++used == sizeof buffer)
        flush();
}
