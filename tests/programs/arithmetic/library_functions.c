/* The string, conversion and sorting functions that are compiled with the program. -O0 calls cc65's,
   so the one expected output shows that the two agree. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile int zero;
static char text[600], other[300];

static void strings(void) {
  static const char* const needles[] = {"", "a", "aab", "abab", "bc", "c", "abcd", "x"};
  static const char haystack[] = "aaababc";
  unsigned i;

  for (i = 0; i < sizeof needles / sizeof *needles; ++i) {
    const char* found = strstr(haystack + zero, needles[i]);
    printf("%d ", found ? (int)(found - haystack) : -1);
  }
  memset(other, 'o', 299);
  memset(text, 't', sizeof text);
  printf("%d ", strncpy(text, other, zero + 280) == text && text[279] == 'o' && text[280] == 't');
  strncpy(text + 270, "ab", zero + 290);
  printf("%d ", text[272] == 0 && text[559] == 0 && text[560] == 't');
  printf("%u\n", strlen(strcat(strcat(text, other), "")));
}

static void numbers(void) {
  static const char* const inputs[] = {"", "-", " \t+12x", "-32768", "007", "70000", "-2147483648", "- 1"};
  static const long values[] = {0, 9, 10, -1, -32767, 255, 65536, -2000000000};
  static const char radixes[] = {2, 8, 10, 16};
  unsigned char i, r;

  for (i = 0; i < sizeof inputs / sizeof *inputs; ++i)
    printf("%d %ld\n", atoi(inputs[i]), atol(inputs[i]));
  for (i = 0; i < sizeof values / sizeof *values; ++i)
    for (r = 0; r < sizeof radixes; ++r)
      printf("%s %s %s %s\n", itoa(values[i], text, radixes[r]), utoa(values[i], text + 40, radixes[r]),
             ltoa(values[i], text + 80, radixes[r]), ultoa(values[i], text + 120, radixes[r]));
  puts(itoa(zero - 32767 - 1, text, 10));
  puts(ltoa(zero - 2147483647 - 1, text, 10));
}

static struct record {
  int key;
  unsigned char arrival;
} records[200];

static int by_key(const void* left, const void* right) {
  return ((const struct record*)left)->key - ((const struct record*)right)->key;
}

static int by_falling_byte(const void* left, const void* right) { return *(const char*)right - *(const char*)left; }

/* The sum depends on the order in which equal keys are left. */
static void sorting(void) {
  static const unsigned char counts[] = {0, 1, 2, 3, 7, 60, 200};
  unsigned random = zero, sum, round;
  unsigned char i;

  for (round = 0; round < 2 * sizeof counts; ++round) {
    unsigned char count = counts[round / 2];

    for (i = 0; i < count; ++i) {
      random = random * 75 + 74;
      records[i].key = round % 2 ? random >> 12 : i / 3;
      records[i].arrival = i;
    }
    qsort(records, count, sizeof *records, by_key);
    for (i = 0, sum = 0; i < count; ++i)
      sum = sum * 31 + records[i].arrival;
    printf("%u ", sum);
  }
  strcpy(text, "the quick brown fox");
  qsort(text, strlen(text), 1, by_falling_byte);
  printf("[%s]\n", text);
}

int main(void) {
  strings();
  numbers();
  sorting();
  return 0;
}
