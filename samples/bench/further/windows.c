// A text desktop with pop-up windows, a scrolling log, a fire effect and a bitmap banner.
// Everything is drawn at fixed addresses, through macros, PEEK and POKE, memcpy and memset.
#include <string.h>
#include "../bench.h"

typedef unsigned char byte;
typedef unsigned short word;

#define COLS   40
#define ROWS   25
#define SCREEN BENCH_SCREEN
#define COLOUR (BENCH_SCREEN + 0x0400)
#define FONT   (BENCH_SCREEN + 0x0800)
#define BITMAP (BENCH_SCREEN + 0x1000)
#define POKE(address, value) (*(byte *)(address) = (value))
#define PEEK(address)        (*(byte *)(address))

#define FIRE_ROWS   8
#define BANNER_ROWS 2
#define FRAMES      10

struct window {
    byte x, y, w, h, colour;
    byte *saved;
};

static const char *const messages[] = {
    "LOADING LEVEL DATA", "DRIVE 8 READY", "38911 BYTES FREE", "PRESS FIRE TO CONTINUE"
};
static const byte heat_colours[16] = { 0, 0, 9, 9, 2, 2, 8, 8, 10, 10, 7, 7, 7, 1, 1, 1 };
static const byte ball[8] = { 0x3C, 0x7E, 0xFF, 0xFF, 0xFF, 0xFF, 0x7E, 0x3C };

static byte backing[1200];
static byte *backing_top = backing;
static struct window windows[3];
static byte heat[(FIRE_ROWS + 2) * COLS + 1];
static word noise, sum;

static byte random_byte(void)
{
    noise = noise * 5 + 0x3619;
    return noise >> 8;
}

static void clear_screen(byte colour)
{
    word i;

    for (i = 0; i < COLS * ROWS; ++i) {
        SCREEN[i] = ' ';
        COLOUR[i] = colour;
    }
}

static void make_font(void)
{
    word i;

    for (i = 0; i < 64 * 8; ++i)
        POKE(FONT + i, random_byte());
    for (i = 0; i < 64 * 8; ++i)
        POKE(FONT + 64 * 8 + i, PEEK(FONT + i) ^ 0xFF);
}

static void print_at(byte x, byte y, const char *text, byte colour)
{
    word offset = y * COLS + x;

    while (*text) {
        SCREEN[offset] = *text++ & 0x3F;
        COLOUR[offset++] = colour;
    }
}

static void fill_rect(byte x, byte y, byte w, byte h, byte glyph, byte colour)
{
    byte i, j;

    for (j = y; j < y + h; ++j) {
        for (i = x; i < x + w; ++i) {
            POKE(SCREEN + j * COLS + i, glyph);
            POKE(COLOUR + j * COLS + i, colour);
        }
    }
}

static void open_window(struct window *win)
{
    byte *line = SCREEN + win->y * COLS + win->x;
    byte row, col;

    win->saved = backing_top;
    for (row = 0; row < win->h; ++row, line += COLS) {
        for (col = 0; col < win->w; ++col) {
            *backing_top++ = line[col];
            *backing_top++ = line[col + 0x400];
        }
    }
    fill_rect(win->x, win->y, win->w, win->h, '#', win->colour);
    fill_rect(win->x + 1, win->y + 1, win->w - 2, win->h - 2, ' ', win->colour);
}

static void close_window(const struct window *win)
{
    const byte *from = win->saved;
    byte row, col;

    for (row = 0; row < win->h; ++row) {
        word offset = (win->y + row) * COLS + win->x;
        for (col = 0; col < win->w; ++col) {
            SCREEN[offset + col] = *from++;
            COLOUR[offset + col] = *from++;
        }
    }
    backing_top = win->saved;
}

static void scroll_log(void)
{
    byte choice = random_byte();

    memmove(SCREEN + COLS, SCREEN + 2 * COLS, 14 * COLS);
    memmove(COLOUR + COLS, COLOUR + 2 * COLS, 14 * COLS);
    memset(SCREEN + 15 * COLS, ' ', COLS);
    print_at(choice & 15, 15, messages[choice >> 6], choice >> 2 & 15);
}

static void slide_log_left(void)
{
    byte *line;
    byte x, first;

    for (line = SCREEN; line < SCREEN + 16 * COLS; line += COLS) {
        first = line[0];
        for (x = 0; x < COLS - 1; ++x)
            line[x] = line[x + 1];
        line[COLS - 1] = first;
    }
}

static void burn(void)
{
    byte *cell;
    word i;

    for (i = FIRE_ROWS * COLS; i < (FIRE_ROWS + 2) * COLS; ++i)
        heat[i] = random_byte() & 63;
    for (cell = heat + 1; cell != heat + FIRE_ROWS * COLS; ++cell) {
        byte level = (cell[COLS - 1] + cell[COLS] + cell[COLS + 1] + cell[2 * COLS]) / 4;
        *cell = level > 2 ? level - 2 : 0;
    }
    for (i = 0; i < FIRE_ROWS * COLS; ++i)
        COLOUR[(ROWS - FIRE_ROWS) * COLS + i] = heat_colours[heat[i] >> 2];
}

// The bitmap has the C64's layout: eight bytes to a cell, and 320 to a row of cells.
static void draw_banner(byte top)
{
    byte row, col, line;

    for (row = 0; row < BANNER_ROWS; ++row) {
        for (col = 0; col < COLS; ++col) {
            const byte *glyph = FONT + (PEEK(SCREEN + (top + row) * COLS + col) & 127) * 8;
            for (line = 0; line < 8; ++line)
                BITMAP[row * 320 + col * 8 + line] = glyph[line];
        }
    }
}

static void shift_banner(void)
{
    byte line, carry, bits;
    int col;

    for (line = 0; line < 8; ++line) {
        carry = 0;
        for (col = COLS - 1; col >= 0; --col) {
            bits = BITMAP[col * 8 + line];
            BITMAP[col * 8 + line] = bits << 1 | carry;
            carry = bits >> 7;
        }
    }
}

static void draw_ball(word x, byte y)
{
    byte line;

    for (line = 0; line < 8; ++line, ++y) {
        byte *place = BITMAP + (y >> 3) * 320 + (x & 0xFFF8) + (y & 7);
        word bits = (word)ball[line] << (8 - (x & 7));
        place[0] ^= bits >> 8;
        place[8] ^= bits & 0xFF;
    }
}

static void check(const byte *from, word count)
{
    byte running = 0;

    while (count--) {
        running ^= *from++;
        sum += running;
    }
}

int main(void)
{
    byte frame, n;

    noise = bench_seed * 77;
    make_font();
    for (frame = 0; frame < FRAMES; ++frame) {
        if (frame % 4 == 0)
            clear_screen(frame);
        scroll_log();
        scroll_log();
        slide_log_left();
        burn();
        for (n = 0; n < 3; ++n) {
            windows[n].x = random_byte() & 15;
            windows[n].y = random_byte() & 7;
            windows[n].w = 12 + (random_byte() & 7);
            windows[n].h = 5 + (random_byte() & 3);
            windows[n].colour = n + 1;
            open_window(&windows[n]);
            print_at(windows[n].x + 1, windows[n].y + 1, "OK", 1);
        }
        draw_banner(7);
        check(SCREEN + 4 * COLS, 4 * COLS);
        while (n--)
            close_window(&windows[n]);
        shift_banner();
        for (n = 0; n < 4; ++n)
            draw_ball(random_byte() + n * 8, frame & 7);
        if (frame % 4 == 1) {
            check(SCREEN, COLS * ROWS);
            check(COLOUR, COLS * ROWS);
            check(BITMAP, BANNER_ROWS * 320);
        }
    }
    return BENCH_VERDICT(sum, 0x6598, 0x7B12);
}
