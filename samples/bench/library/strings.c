/* string.h and the conversions of stdlib.h: builds file names, and takes them apart. */
#include "../bench.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

static const char* const folders[] = {"maps", "music/title", "saves", "sprites/enemies"};
static char name[40], number[8], previous[40];

int main(void) {
  unsigned serial = bench_seed, sum = 0, i;

  for (i = 0; i < 200; ++i) {
    serial = (serial + 997) & 0x7FFF;
    strcpy(name, folders[i & 3]);
    strcat(name, "#");
    utoa(serial, number, 10);
    strcat(name, number);
    sum += atoi(strchr(name, '#') + 1) + strlen(name);
    sum += (strstr(name, "es") != NULL) + (strcmp(name, previous) < 0);
    strncpy(previous, name, 24);
  }
  return BENCH_VERDICT(sum, 0x54B1, 0x5579);
}
