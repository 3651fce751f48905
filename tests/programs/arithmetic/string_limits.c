/* snprintf writes no further than its size, and like cc65's it refuses one that has gone negative. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

static volatile int zero;
static char text[50] = "untouched";

int main(void) {
  if (snprintf(text, zero - 2, "%d", 5) != -1 || errno != ERANGE || strcmp(text, "untouched") != 0)
    return 1;
  if (snprintf(NULL, zero, "%40d", 5) != 40 || snprintf(NULL, zero + 1, "%d", 5) != -1)
    return 2;
  memset(text, '.', sizeof text);
  return snprintf(text, zero + 35, "%40d", 5) != 40 || strlen(text) != 34 || text[35] != '.';
}
