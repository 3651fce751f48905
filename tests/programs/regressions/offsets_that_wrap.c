/* A constant offset may pass the middle of the address space, or lead below zero before an index
   is added. */
#include "../check.h"

static char big[40000u], table[8] = {1, 2, 3};
static char *volatile start = big, *volatile far_in = &big[39001u];
static volatile unsigned subscript = 20002;

int main(void) {
  big[39000u] = subscript;
  big[39001u] = 5;
  CHECK(start[39000u] == (char)20002 && *far_in == 5);
  CHECK(table[subscript - 20000] == 3 && table[(unsigned char)subscript - 33] == 2);
}
