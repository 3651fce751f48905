// run: -O3 -t sim6502 --remarks --emit=ir -o /dev/null
// One loop for each of the main passes, and two that say what stands in their way.
#define SCREEN ((unsigned char*)0xC000)
static unsigned char from[2000], to[2000], levels[100];
static volatile unsigned input;

int main(void) {
  unsigned i, sum = 0, length = 0, n = input;
  for (i = 0; i < 2000; ++i) from[i] = SCREEN[i];
  for (i = 0; i < n; ++i) sum += i;
  for (i = 0; i < 2000; ++i) to[i] = from[i];
  for (i = 0; i < 2000; ++i)
    if (from[i] & 1) to[length++] = from[i];
  for (i = 0; i < 100; ++i) levels[i] = to[i] >> 1;
  for (i = 0; i < 100; ++i) SCREEN[i] = levels[i];
  while (input != 0) ++sum;
  return sum + to[n];
}
