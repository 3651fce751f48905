/* A whole game, built by an unchanged cc65 makefile: Bricks. Left and right move the paddle, and A
   serves. */
#include "video.h"

#include <nes.h>
#include <stdbool.h>

/* The field, in pixels. */
enum { LEFT = 16, RIGHT = 240, TOP = 40, BOTTOM = 232 };
enum { BRICK_TOP = 64, BRICK_WIDTH = 16, BRICK_HEIGHT = 8, ROWS = 8, COLUMNS = 14 };
enum { PADDLE_Y = 208, PADDLE_WIDTH = 32, PADDLE_SPEED = 3, BALL_SIZE = 4 };
enum { BUTTON_A = 0x80, BUTTON_LEFT = 0x02, BUTTON_RIGHT = 0x01 };

/* The ball moves in sixteenths of a pixel. */
enum { ONE = 16 };
static struct {
  int16_t x, y;
  int8_t dx, dy;
} ball;

static bool bricks[ROWS][COLUMNS];
static uint8_t bricks_left, paddle_x, lives;
static uint16_t score;

static uint8_t read_buttons(void) {
  volatile uint8_t* port = (uint8_t*)0x4016;
  uint8_t buttons = 0;
  *port = 1;
  *port = 0;
  for (uint8_t i = 0; i < 8; ++i)
    buttons = buttons << 1 | (*port & 1);
  return buttons;
}

static void draw_number(uint8_t column, uint8_t digits, uint16_t number) {
  for (; digits != 0; number /= 10)
    video_tile(column + --digits, 2, TILE_FONT + '0' + number % 10);
}

static void set_brick(uint8_t row, uint8_t column, bool is_there) {
  uint8_t x = (LEFT + column * BRICK_WIDTH) / 8, y = BRICK_TOP / 8 + row;
  bricks[row][column] = is_there;
  video_tile(x, y, is_there ? TILE_BRICK_LEFT : TILE_BLANK);
  video_tile(x + 1, y, is_there ? TILE_BRICK_RIGHT : TILE_BLANK);
}

static void build_wall(void) {
  video_reset();
  video_text(2, 2, "SCORE");
  video_text(23, 2, "BALLS");
  video_band(2, 0, 1);
  video_band(3, 2, 3);
  for (uint8_t column = LEFT / 8; column < RIGHT / 8; ++column)
    video_tile(column, TOP / 8 - 1, TILE_WALL);
  for (uint8_t row = TOP / 8 - 1; row < 30; ++row) {
    video_tile(LEFT / 8 - 1, row, TILE_WALL);
    video_tile(RIGHT / 8, row, TILE_WALL);
  }
  for (uint8_t row = 0; row < ROWS; ++row)
    for (uint8_t column = 0; column < COLUMNS; ++column)
      set_brick(row, column, true);
  bricks_left = ROWS * COLUMNS;
}

/* Whether the ball meets a wall or a brick there. A brick is knocked out. */
static bool hits(int16_t ball_x, int16_t ball_y) {
  uint8_t x = ball_x / ONE, y = ball_y / ONE;
  if (x < LEFT || x > RIGHT - BALL_SIZE || y < TOP)
    return true;
  uint8_t row = (uint8_t)(y + BALL_SIZE / 2 - BRICK_TOP) / BRICK_HEIGHT;
  uint8_t column = (uint8_t)(x + BALL_SIZE / 2 - LEFT) / BRICK_WIDTH;
  if (row >= ROWS || !bricks[row][column])
    return false;
  set_brick(row, column, false);
  --bricks_left;
  score += ROWS - row;
  return true;
}

static void move_ball(void) {
  if (hits(ball.x + ball.dx, ball.y))
    ball.dx = -ball.dx;
  else
    ball.x += ball.dx;
  if (hits(ball.x, ball.y + ball.dy))
    ball.dy = -ball.dy;
  else
    ball.y += ball.dy;

  /* The further from the paddle's middle the ball lands, the flatter it leaves. */
  int16_t offset = ball.x / ONE + BALL_SIZE / 2 - (paddle_x + PADDLE_WIDTH / 2);
  int16_t depth = ball.y / ONE + BALL_SIZE - PADDLE_Y;
  int16_t reach = (PADDLE_WIDTH + BALL_SIZE) / 2;
  if (ball.dy > 0 && depth >= 0 && depth < 6 && offset >= -reach && offset <= reach) {
    ball.dx = offset * 2 + 1;
    ball.dy = -ball.dy;
  }
}

/* Shows one frame, moves the paddle, and returns the buttons that are down. */
static uint8_t tick(void) {
  video_sprite(0, ball.x / ONE, ball.y / ONE, TILE_BALL);
  for (uint8_t i = 0; i < PADDLE_WIDTH / 8; ++i)
    video_sprite(1 + i, paddle_x + i * 8, PADDLE_Y,
                 i == 0 ? TILE_PADDLE_LEFT : i == 3 ? TILE_PADDLE_RIGHT : TILE_PADDLE);
  draw_number(8, 5, score);
  draw_number(29, 1, lives);
  video_frame();

  uint8_t buttons = read_buttons();
  if (buttons & BUTTON_LEFT && paddle_x >= LEFT + PADDLE_SPEED)
    paddle_x -= PADDLE_SPEED;
  if (buttons & BUTTON_RIGHT && paddle_x <= RIGHT - PADDLE_WIDTH - PADDLE_SPEED)
    paddle_x += PADDLE_SPEED;
  return buttons;
}

static void play_ball(void) {
  ball.y = (PADDLE_Y - BALL_SIZE) * ONE;
  do
    ball.x = (paddle_x + PADDLE_WIDTH / 2) * ONE;
  while (!(tick() & BUTTON_A));
  ball.dx = ONE;
  ball.dy = -5 * ONE / 2;
  for (; ball.y < BOTTOM * ONE && bricks_left != 0; tick())
    move_ball();
}

int main(void) {
  for (;;) {
    score = 0;
    lives = 3;
    paddle_x = (LEFT + RIGHT - PADDLE_WIDTH) / 2;
    build_wall();
    while (lives != 0) {
      play_ball();
      if (bricks_left == 0)
        build_wall();
      else
        --lives;
    }
    video_text(11, 20, "GAME OVER");
    while (tick() & BUTTON_A) /* It may still be down from the last serve. */
      continue;
    while (!(tick() & BUTTON_A))
      continue;
  }
}
