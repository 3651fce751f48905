/* Hardware through cc65's own headers, with no `volatile`: paints the Mandelbrot set in the C64's
   text screen, and waits for the joystick's button. */
#include <c64.h>
#include <stdint.h>

enum { COLUMNS = 40, ROWS = 25, SOLID_BLOCK = 0xA0, FIRE_BUTTON = 0x10 };
#define SCREEN ((uint8_t*)0x0400)

/* Numbers from -16 to 16, in steps of 1/2048. */
typedef int16_t fixed;
enum { FRACTION_BITS = 11, ONE = 1 << FRACTION_BITS };

static fixed multiply(fixed a, fixed b) { return (int32_t)a * b >> FRACTION_BITS; }

/* The colour tells how many steps the point takes to leave the circle of radius 2. */
static uint8_t colour_at(fixed real, fixed imaginary) {
  static const uint8_t colours[] = {
      COLOR_BLUE,   COLOR_BLUE,   COLOR_LIGHTBLUE, COLOR_CYAN, COLOR_LIGHTGREEN, COLOR_YELLOW,
      COLOR_ORANGE, COLOR_ORANGE, COLOR_LIGHTRED,  COLOR_RED,  COLOR_RED,        COLOR_PURPLE,
      COLOR_PURPLE, COLOR_GRAY3,  COLOR_WHITE,     COLOR_WHITE};
  fixed x = real, y = imaginary;
  for (uint8_t step = 0; step < sizeof colours; ++step) {
    if (x < -2 * ONE || x > 2 * ONE || y < -2 * ONE || y > 2 * ONE)
      return colours[step];
    fixed xx = multiply(x, x), yy = multiply(y, y);
    if (xx + yy > 4 * ONE)
      return colours[step];
    y = 2 * multiply(x, y) + imaginary;
    x = xx - yy + real;
  }
  return COLOR_BLACK;
}

int main(void) {
  VIC.bordercolor = COLOR_BLACK;
  for (uint8_t row = 0; row < ROWS; ++row) {
    for (uint8_t column = 0; column < COLUMNS; ++column) {
      unsigned cell = row * COLUMNS + column;
      COLOR_RAM[cell] = colour_at((column - 28) * (ONE / 12), (row - ROWS / 2) * (ONE / 11));
      SCREEN[cell] = SOLID_BLOCK;
    }
  }
  while (CIA1.pra & FIRE_BUTTON)
    continue;
  return 0;
}
