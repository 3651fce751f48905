/* Counts and bounds that are known only at run time: odd and even, none and the most. */
#include "../check.h"

#define SCREEN ((unsigned char*)0xC000)

static const unsigned char counts[] = {0, 1, 2, 3, 4, 127, 128, 129, 253, 254};
static volatile unsigned char zero;
static unsigned char from[254], to[255], marks[1000];
static struct Buffer {
  unsigned char bytes[40];
  int length;
} first, second;


static unsigned copy_and_add(unsigned char n) {
  unsigned char i, sum = 0;
  for (i = 0; i < n; ++i)
    sum += to[i] = from[i] ^ 1;
  return sum;
}

/* It may leave early. */
static unsigned show(const unsigned char* text, unsigned char n, unsigned char stop) {
  unsigned char i;
  for (i = 0; i < n && text[i] != stop; ++i)
    SCREEN[i] = text[i];
  return i;
}

static unsigned mark_up_to(int start, int limit, unsigned char stride) {
  unsigned count = 0;
  for (; start <= limit; start += stride, ++count)
    marks[start] = stride;
  return count;
}

/* The bound cannot be moved past the end of its type. */
static unsigned steps_up_to(unsigned limit, unsigned most) {
  unsigned i;
  for (i = limit - 2; i <= limit && --most != 0; ++i)
    SCREEN[300] = i;
  return i;
}

static unsigned char sum_of(const struct Buffer* buffer) {
  unsigned char sum = 0;
  int i;
  for (i = 0; i < buffer->length; ++i)
    sum += buffer->bytes[i];
  return sum;
}

static void shift_left(unsigned char* row) {
  unsigned char carry = 0;
  int x;
  for (x = 9; x >= 0; --x) {
    const unsigned char old = row[x];
    row[x] = old << 1 | carry;
    carry = old >> 7;
  }
}

int main(void) {
  unsigned i, round;
  for (i = 0; i < sizeof from; ++i)
    from[i] = i + zero;
  for (round = 0; round < 100; ++round) {
    const unsigned char n = counts[round / 10] + zero;
    CHECK(copy_and_add(n) == ((n * (n - 1u) / 2 + (n & 1)) & 255));
    CHECK(to[n] == 0 && (n == 0 || (to[0] == 1 && to[n - 1] == ((n - 1) ^ 1))));
    SCREEN[n] = 255;
    CHECK(show(from, n, 255) == n && SCREEN[n] == 255 && (n == 0 || SCREEN[n - 1] == n - 1));
    CHECK(show(from + 1, n / 2, 3 + (round & 1)) == (n < 6 ? n / 2 : 2 + (round & 1)));

    CHECK(mark_up_to(n, 999 - zero, round + 1) == (999 - n) / (round + 1) + 1);
    CHECK(mark_up_to(n, n, round + 1) == 1 && mark_up_to(n, n - 1, 1) == 0);
    CHECK(steps_up_to(0xFFFE + zero, 9) == 0xFFFF && steps_up_to(0xFFFF + zero, 9) == 5);

    first.length = round % 41;
    first.bytes[round % 40] = second.bytes[39] = 1;
    second.length = 40 + zero;
    CHECK(sum_of(round & 1 ? &first : &second) == (round & 1 ? round % 41 : 1));

    for (i = 0; i < 12; ++i)
      SCREEN[500 + round + i] = 0x81;
    shift_left(SCREEN + 501 + round);
    CHECK(SCREEN[500 + round] == 0x81 && SCREEN[501 + round] == 3);
    CHECK(SCREEN[510 + round] == 2 && SCREEN[511 + round] == 0x81);
  }
  return 0;
}
