/* A cycle that can be entered in two places carries its counter round like any loop. */
static volatile unsigned char skip = 1, steps;

int main(void) {
  unsigned char round;
  for (round = 0; round < 200; ++round) {
    unsigned char left = 3;
    if (skip)
      goto middle;
  top:
    ++steps;
  middle:
    if (--left)
      goto top;
    if (round == 0 && steps != 2)
      return 1;
  }
  return steps != 400 % 256;
}
