/* Each reader that holds a copy of the pointer adds a write, and a branch must still get round them all. */
static unsigned char bytes[600];
static unsigned char *volatile start = bytes + 255;
static volatile unsigned char port, rounds = 3;

#define FOUR(x) x x x x

int main(void) {
  const unsigned char *p = start;
  unsigned char round, i, j;
  bytes[257 + 199] = 9;
  for (round = rounds; round != 0; --round, ++p)
    for (j = 0; j < 100; ++j)
      for (i = 0; i < 200; ++i) {
        FOUR(FOUR(port = p[i]; port = p[i]; port = p[i];))
      }
  return port != 9;
}
