#include "video.h"

#include <nes.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

enum { NAME_TABLE = 0x2000, ATTRIBUTES = 0x23C0, PALETTES = 0x3F00 };
enum { CONTROL_NMI = 0x80, MASK_SHOW_ALL = 0x1E };

/* Each tile is two planes of eight rows, which give the low and the high bit of each pixel. */
#pragma rodata-name(push, "CHARS")
const uint8_t tiles[TILE_FONT][2][8] = {
    [TILE_WALL] = {{0xFF, 0x81, 0x81, 0x81, 0x81, 0x81, 0x81, 0xFF}},
    [TILE_BRICK_LEFT] = {{0xFF, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x00},
                         {0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0x00}},
    [TILE_BRICK_RIGHT] = {{0xFE}, {0xFE, 0xFE, 0xFE, 0xFE, 0xFE, 0xFE, 0xFE, 0x00}},
    [TILE_PADDLE_LEFT] = {{0x3F, 0x40, 0x00, 0x00, 0x40, 0x3F}, {0x3F, 0x7F, 0xFF, 0xFF, 0x3F}},
    [TILE_PADDLE] = {{0xFF, 0x00, 0x00, 0x00, 0x00, 0xFF}, {0xFF, 0xFF, 0xFF, 0xFF, 0xFF}},
    [TILE_PADDLE_RIGHT] = {{0xFC, 0x02, 0x00, 0x00, 0x02, 0xFC}, {0xFC, 0xFE, 0xFF, 0xFF, 0xFC}},
    [TILE_BALL] = {{0x60, 0xF0, 0xF0, 0x60}, {0x60, 0xF0, 0xF0, 0x60}},
};
#pragma rodata-name(pop)

static const uint8_t palettes[] = {
    0x0F, 0x10, 0x16, 0x36, 0x0F, 0x10, 0x28, 0x38, 0x0F, 0x10, 0x1A, 0x3A, /* background */
    0x0F, 0x10, 0x12, 0x32, 0x0F, 0x00, 0x21, 0x30,                         /* sprites */
};

/* The PPU copies its sprites from one page of RAM. */
struct sprite {
  uint8_t y, tile, attributes, x;
};
enum { SPRITE_PAGE = 2, SPRITE_COUNT = 64 };
#define SPRITES ((struct sprite*)(SPRITE_PAGE << 8))

/* While the picture is on, the PPU takes writes only between frames, so they wait here. */
static struct {
  uint16_t address;
  uint8_t value;
} queue[16];
static uint8_t queued;
static bool is_on;

static void write_now(uint16_t address, uint8_t value) {
  PPU.vram.address = address >> 8;
  PPU.vram.address = address & 0xFF;
  PPU.vram.data = value;
}

static void write(uint16_t address, uint8_t value) {
  if (!is_on) {
    write_now(address, value);
  } else if (queued < sizeof queue / sizeof *queue) {
    queue[queued].address = address;
    queue[queued++].value = value;
  }
}

void video_reset(void) {
  PPU.control = 0;
  PPU.mask = 0;
  is_on = false;
  queued = 0;
  waitvsync();
  for (uint8_t i = 0; i < sizeof palettes; ++i)
    write(PALETTES + i, palettes[i]);
  for (uint16_t address = NAME_TABLE; address < ATTRIBUTES + 64; ++address)
    write(address, TILE_BLANK);
  memset(SPRITES, 0xFF, SPRITE_COUNT * sizeof *SPRITES); /* below the screen */
}

void video_frame(void) {
  /* The library's interrupt handler counts frames. */
  PPU.control = CONTROL_NMI;
  for (uint8_t start = clock(); (uint8_t)clock() == start;)
    continue;
  SPRITE_DMA = SPRITE_PAGE;
  for (uint8_t i = 0; i < queued; ++i)
    write_now(queue[i].address, queue[i].value);
  queued = 0;
  PPU.control = CONTROL_NMI;
  PPU.scroll = 0;
  PPU.scroll = 0;
  PPU.mask = MASK_SHOW_ALL;
  is_on = true;
}

void video_tile(uint8_t column, uint8_t row, uint8_t tile) {
  write(NAME_TABLE + row * 32 + column, tile);
}

void video_text(uint8_t column, uint8_t row, const char* text) {
  while (*text)
    video_tile(column++, row, TILE_FONT + *text++);
}

void video_band(uint8_t band, uint8_t upper, uint8_t lower) {
  for (uint8_t i = 0; i < 8; ++i)
    write(ATTRIBUTES + band * 8 + i, upper * 0x05 + lower * 0x50);
}

void video_sprite(uint8_t number, uint8_t x, uint8_t y, uint8_t tile) {
  SPRITES[number] = (struct sprite){.x = x, .y = y - 1, .tile = tile};
}
