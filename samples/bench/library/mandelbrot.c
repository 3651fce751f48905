/* Multiplies, adds and compares floats: counts the steps of a coarse Mandelbrot set. */
#include "../bench.h"

static unsigned char steps(float cr, float ci) {
  float r = 0, i = 0;
  unsigned char n;

  for (n = 0; n < 16; ++n) {
    float rr = r * r, ii = i * i;
    if (rr + ii > 4.0f)
      break;
    i = 2.0f * r * i + ci;
    r = rr - ii + cr;
  }
  return n;
}

int main(void) {
  float step = 0.13f * bench_seed;
  unsigned sum = 0;
  int x, y;

  for (y = 0; y < 12; ++y)
    for (x = 0; x < 24; ++x)
      sum += steps(x * step - 2.01f, y * step * 1.3f - 1.0f);
  return BENCH_VERDICT(sum, 0x088C, 0x0342);
}
