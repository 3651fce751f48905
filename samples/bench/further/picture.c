// Develops a small greyscale picture: blur, levels, edges, dithering and packing into a bitmap.
// Written in C99, with size_t counters, structs passed by pointer and small inline helpers.
// cc65 wants declarations at the top of a block, so they stay there.
#include <stdbool.h>
#include <stddef.h>
#include "../bench.h"

#ifdef __CC65__
#define inline
#endif

enum { WIDTH = 48, HEIGHT = 32, PIXELS = WIDTH * HEIGHT, LEVELS = 64, FRAMES = 2 };

typedef struct {
    uint8_t *pixels;
    uint8_t width, height;
} image_t;

typedef struct {
    uint8_t low, high;
} range_t;

static uint8_t front_pixels[PIXELS], back_pixels[PIXELS];
static uint8_t bitmap[PIXELS / 8];
static uint16_t histogram[LEVELS];
static uint16_t state;

static inline uint8_t random8(void)
{
    state ^= state << 7;
    state ^= state >> 9;
    state ^= state << 8;
    return (uint8_t)state;
}

static inline uint8_t min_u8(uint8_t a, uint8_t b) { return a < b ? a : b; }
static inline uint8_t max_u8(uint8_t a, uint8_t b) { return a > b ? a : b; }
static inline uint8_t distance(uint8_t a, uint8_t b) { return a > b ? a - b : b - a; }
static inline uint8_t saturate(int16_t v) { return v < 0 ? 0 : v > 255 ? 255 : (uint8_t)v; }
static inline size_t area(const image_t *image) { return (size_t)image->width * image->height; }

static inline uint8_t get(const image_t *image, int x, int y)
{
    return image->pixels[y * image->width + x];
}

static inline void set(image_t *image, int x, int y, uint8_t value)
{
    image->pixels[y * image->width + x] = value;
}

static void image_init(image_t *image, uint8_t *pixels)
{
    image->pixels = pixels;
    image->width = WIDTH;
    image->height = HEIGHT;
}

static void expose(image_t *image)
{
    const uint8_t cx = 8 + (random8() & 31), cy = 8 + (random8() & 15);
    int x, y;

    for (y = 0; y < image->height; ++y) {
        for (x = 0; x < image->width; ++x) {
            const uint8_t d = distance(x, cx) + distance(y, cy);
            set(image, x, y, saturate(200 - 4 * (int16_t)d + (int16_t)(random8() & 15)));
        }
    }
}

static void copy(image_t *dst, const image_t *src)
{
    const size_t n = area(src);
    size_t i;

    for (i = 0; i < n; ++i)
        dst->pixels[i] = src->pixels[i];
}

static void blur(image_t *dst, const image_t *src)
{
    static const uint8_t kernel[3][3] = { { 1, 2, 1 }, { 2, 4, 2 }, { 1, 2, 1 } };
    int x, y;
    int8_t dx, dy;

    copy(dst, src);
    for (y = 1; y < src->height - 1; ++y) {
        for (x = 1; x < src->width - 1; ++x) {
            uint16_t total = 0;
            for (dy = -1; dy <= 1; ++dy)
                for (dx = -1; dx <= 1; ++dx)
                    total += kernel[dy + 1][dx + 1] * get(src, x + dx, y + dy);
            set(dst, x, y, total >> 4);
        }
    }
}

static void find_range(range_t *range, const uint8_t *data, size_t n)
{
    size_t i;

    range->low = UINT8_MAX;
    range->high = 0;
    for (i = 0; i < n; ++i) {
        range->low = min_u8(range->low, data[i]);
        range->high = max_u8(range->high, data[i]);
    }
}

static void equalise(image_t *image)
{
    const size_t n = area(image);
    uint8_t map[LEVELS];
    uint16_t below = 0;
    size_t i;

    for (i = 0; i < LEVELS; ++i)
        histogram[i] = 0;
    for (i = 0; i < n; ++i)
        ++histogram[image->pixels[i] >> 2];
    for (i = 0; i < LEVELS; ++i) {
        below += histogram[i];
        map[i] = saturate(below / (PIXELS / 256));
    }
    for (i = 0; i < n; ++i)
        image->pixels[i] = map[image->pixels[i] >> 2];
}

static uint16_t count_edges(const image_t *image, uint8_t threshold)
{
    uint16_t count = 0;
    int x, y;

    for (y = 0; y + 1 < image->height; ++y) {
        for (x = 0; x + 1 < image->width; ++x) {
            const uint8_t here = get(image, x, y);
            const bool across = distance(here, get(image, x + 1, y)) > threshold;
            const bool down = distance(here, get(image, x, y + 1)) > threshold;
            if (across || down)
                ++count;
        }
    }
    return count;
}

static void mirror(image_t *image)
{
    int x, y;

    for (y = 0; y < image->height; ++y) {
        for (x = 0; x < image->width / 2; ++x) {
            const uint8_t left = get(image, x, y);
            set(image, x, y, get(image, image->width - 1 - x, y));
            set(image, image->width - 1 - x, y, left);
        }
    }
}

static void blend(uint8_t *dst, const uint8_t *src, size_t n)
{
    size_t i;

    for (i = 0; i < n; ++i)
        dst[i] = (uint8_t)((dst[i] + src[i]) / 2);
}

// Half of each pixel's error goes right, and half goes down.
static void dither(image_t *image)
{
    int16_t errors[WIDTH];
    int x, y;

    for (x = 0; x < WIDTH; ++x)
        errors[x] = 0;
    for (y = 0; y < image->height; ++y) {
        int16_t carry = 0;
        for (x = 0; x < image->width; ++x) {
            const int16_t wanted = (int16_t)get(image, x, y) + carry + errors[x];
            const uint8_t shown = wanted > 127 ? 255 : 0;
            set(image, x, y, shown);
            errors[x] = carry = (wanted - (int16_t)shown) >> 1;
        }
    }
}

static void pack(uint8_t *bits, const image_t *image)
{
    size_t i, bit;

    for (i = 0; i < area(image) / 8; ++i) {
        uint8_t byte = 0;
        for (bit = 0; bit < 8; ++bit)
            byte = (uint8_t)(byte << 1) | (image->pixels[8 * i + bit] != 0);
        bits[i] = byte;
    }
}

static uint16_t fletcher(uint16_t start, const uint8_t *data, size_t n)
{
    uint8_t a = start & 0xFF, b = start >> 8;
    size_t i;

    for (i = 0; i < n; ++i) {
        a += data[i];
        b += a;
    }
    return (uint16_t)b << 8 | a;
}

int main(void)
{
    image_t front, back;
    range_t range;
    uint16_t sum = 0;
    int frame;

    state = bench_seed + 0x4D31;
    image_init(&front, front_pixels);
    image_init(&back, back_pixels);
    for (frame = 0; frame < FRAMES; ++frame) {
        expose(&front);
        blur(&back, &front);
        find_range(&range, back.pixels, area(&back));
        equalise(&back);
        sum += count_edges(&back, (range.high - range.low) / 16) + count_edges(&front, 12);
        mirror(&front);
        blend(back.pixels, front.pixels, area(&back));
        sum = fletcher(sum, back.pixels, area(&back));
        dither(&back);
        pack(bitmap, &back);
        sum = fletcher(sum, bitmap, sizeof(bitmap));
    }
    return BENCH_VERDICT(sum, 0xEE4E, 0xDDA7);
}
