/* An address in an integer wider than itself keeps what is added above its 16 bits. */
#include "../check.h"

static char table[10];
static unsigned long banked[] = {(unsigned long)table + 0x10000, 0x30002 + (long)table - 1};
static volatile unsigned char first;

int main(void) {
  unsigned long copied[10] = {(unsigned)table + 0x2FFFFUL, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  volatile unsigned long address = (unsigned)table;
  CHECK(banked[first] == address + 0x10000 && banked[first + 1] == address + 0x30001);
  CHECK(copied[first] == address + 0x2FFFF);
}
