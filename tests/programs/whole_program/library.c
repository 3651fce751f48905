/* The library's known effects: what it reads, writes, returns and calls back. */
#include "../check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile unsigned char one = 1;
static unsigned comparisons;
static int a = 30, b = 10, c = 20;

struct entry {
  char name[4];
  int *value;
};
static struct entry entries[3] = {{"a", &a}, {"b", &b}, {"c", &c}};

static int byValue(const void *left, const void *right) {
  ++comparisons;
  return *((const struct entry *)left)->value - *((const struct entry *)right)->value;
}

static int sortsAndSearches(void) {
  struct entry key, *found;
  int wanted = 20;
  comparisons = 0;
  qsort(entries, 3, sizeof entries[0], byValue);
  CHECK(comparisons >= 2);
  *entries[0].value = 11;
  CHECK(b == 11 && a == 30);
  key.value = &wanted;
  found = bsearch(&key, entries, 3, sizeof entries[0], byValue);
  found->name[0] = 'x';
  CHECK(entries[1].name[0] == 'x');
  return 0;
}

static int returnsPointers(void) {
  static char text[12];
  char *end;
  sprintf(text, "%d%s", 41 + one, "ab");
  CHECK(text[0] == '4' && text[3] == 'b');
  *strchr(text, 'a') = 'z';
  CHECK(text[2] == 'z');
  CHECK(strtol(text, &end, 10) == 42);
  *end = 0;
  CHECK(text[2] == 0 && strlen(text) == 2);
  return 0;
}

static int movesPointers(void) {
  static int *list[4];
  int **block = malloc(2 * sizeof *block);
  block[1] = &a;
  block = realloc(block, 300);
  a = 1;
  *block[1] += 1;
  CHECK(a == 2);
  free(block);

  list[0] = &b;
  list[1] = &c;
  memmove(list + 1, list, (one + 1) * sizeof *list);
  c = 3;
  *list[2] += 1;
  CHECK(c == 4);
  return 0;
}

int main(void) {
  int line = sortsAndSearches();
  if (line == 0)
    line = returnsPointers();
  return line != 0 ? line : movesPointers();
}
