// Comparing and appending in hot code, at lengths on both sides of a page.
#include <string.h>

static char left[700], right[700];
static volatile unsigned lengths[] = {0, 1, 2, 255, 256, 257, 600};

static int faults_at(unsigned length) {
  int faults = 0;
  memset(left, 'a', 650);
  memset(right, 'a', 650);
  left[length] = (char)200;
  faults += memcmp(left, right, length) != 0;
  faults += memcmp(left, right, length + 1) <= 0;
  faults += strncmp(right, left, length) != 0;
  faults += strncmp(right, left, length + 1) >= 0;

  // Only the comparison of text stops at a zero.
  left[length] = right[length] = 0;
  right[length + 1] = 'b';
  faults += strncmp(left, right, length + 2) != 0;
  faults += memcmp(left, right, length + 2) >= 0;

  right[length] = 'c';
  right[length + 2] = 0;
  faults += strcat(left, right + length) != left;
  faults += strcmp(left, right) != 0;
  return faults;
}

int main(void) {
  int round, i, faults = 0;
  for (round = 0; round < 12; ++round)
    for (i = 0; i < 7; ++i) faults += faults_at(lengths[i]);
  return faults != 0;
}
