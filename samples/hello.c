/* The smallest start: `./dev run samples/hello.c`. */
#include <stdio.h>

int main(void) {
  puts("Hello from the 6502!");
  return 0;
}
