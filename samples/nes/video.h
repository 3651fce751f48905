/* The NES's picture: a background of 32 by 30 tiles, and sprites in front of it. */
#ifndef VIDEO_H
#define VIDEO_H

#include <stdint.h>

/* A character's tile is TILE_FONT plus its code: cc65's library adds its font after ours. */
enum tile {
  TILE_BLANK,
  TILE_WALL,
  TILE_BRICK_LEFT,
  TILE_BRICK_RIGHT,
  TILE_PADDLE_LEFT,
  TILE_PADDLE,
  TILE_PADDLE_RIGHT,
  TILE_BALL,
  TILE_FONT
};

/* Blanks the picture and clears it. Any amount may be drawn before the next video_frame. */
void video_reset(void);
/* Waits for the next frame, and shows what was drawn since the last. */
void video_frame(void);

/* While the picture is on, a frame has time for 16 tiles. */
void video_tile(uint8_t column, uint8_t row, uint8_t tile);
void video_text(uint8_t column, uint8_t row, const char* text);
/* Gives one of four palettes each to the upper and the lower half of a band of four rows. */
void video_band(uint8_t band, uint8_t upper, uint8_t lower);
void video_sprite(uint8_t number, uint8_t x, uint8_t y, uint8_t tile);

#endif
