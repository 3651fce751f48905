/* Adds floats, compares them with constants and truncates them: a ball bounces across a screen. */
#include "../bench.h"

int main(void) {
  float x = 10 * bench_seed, y = 20, vx = 1.25f, vy = 0;
  unsigned frame, sum = 0;

  for (frame = 0; frame < 500; ++frame) {
    vy += 0.15625f;
    x += vx;
    y += vy;
    if (x < 0 || x > 319)
      vx = -vx;
    if (y > 199) {
      y = 199;
      vy *= -0.75f;
    }
    sum += (int)x + (int)y;
  }
  return BENCH_VERDICT(sum / 16, 0x08ED, 0x08E6);
}
