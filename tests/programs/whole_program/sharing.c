/* Objects whose addresses leave the compiler's sight stay where, and what, the program wrote. */
#include "../check.h"

#include <stdarg.h>
#include <string.h>

static volatile unsigned mailbox;
static volatile unsigned char one = 1;

static unsigned char throughInteger, throughUnion, throughBytes, throughVolatile, throughExtras;
static unsigned char throughSmallStruct;
static unsigned char *volatile published;

static void copyBytes(void *to, const void *from, unsigned char count) {
  while (count--)
    ((unsigned char *)to)[count] = ((const unsigned char *)from)[count];
}

static void setExtra(int count, ...) {
  va_list extras;
  va_start(extras, count);
  *va_arg(extras, unsigned char *) = count;
  va_end(extras);
}

struct handle {
  unsigned char *target;
};

static struct handle pass(struct handle given) { return one ? given : pass(given); }

int main(void) {
  union {
    unsigned char *pointer;
    unsigned number;
  } pun;
  unsigned char *original = &throughBytes, *copy;
  struct handle handle;

  mailbox = (unsigned)&throughInteger;
  throughInteger = 1;
  *(unsigned char *)mailbox += 1;
  CHECK(throughInteger == 2);

  pun.pointer = &throughUnion;
  mailbox = pun.number;
  throughUnion = 3;
  pun.number = mailbox;
  *pun.pointer += 1;
  CHECK(throughUnion == 4);

  copyBytes(&copy, &original, one + 1);
  throughBytes = 5;
  *copy += 1;
  CHECK(throughBytes == 6);

  published = &throughVolatile;
  throughVolatile = 7;
  *published += 1;
  CHECK(throughVolatile == 8);

  throughExtras = 1;
  setExtra(9, &throughExtras);
  CHECK(throughExtras == 9);

  handle.target = &throughSmallStruct;
  throughSmallStruct = 10;
  *pass(handle).target += 1;
  CHECK(throughSmallStruct == 11);
  return 0;
}
