/* Data layout: an array of structs becomes an array for each byte, and the pointer an index in a
   register. `brisk65 -t sim6502 --remarks --emit=asm samples/particles.c` shows both. */
#include <stdio.h>

struct particle {
  int x;
  int speed;
};

static struct particle particles[50];

static void move(void) {
  for (struct particle* p = particles; p < particles + 50; ++p)
    p->x += p->speed;
}

int main(void) {
  for (int i = 0; i < 50; ++i)
    particles[i].speed = 20 * i - 400;
  for (int frame = 0; frame < 50; ++frame)
    move();
  printf("%d to %d\n", particles[0].x, particles[49].x);
  return 0;
}
