/* float, math.h and %f, which cc65 lacks: follows a planet once around its sun. */
#include <math.h>
#include <stdio.h>

int main(void) {
  const float step = 6.2831853f / 400;
  float x = 1, y = 0, speed_x = 0, speed_y = 1;
  for (int tick = 0; tick <= 400; ++tick) {
    if (tick % 100 == 0)
      printf("%6.3f %6.3f\n", x, y);
    x += speed_x * step / 2;
    y += speed_y * step / 2;
    float square = x * x + y * y;
    float pull = step / (square * sqrtf(square));
    speed_x -= x * pull;
    speed_y -= y * pull;
    x += speed_x * step / 2;
    y += speed_y * step / 2;
  }
  return 0;
}
