/* printf: factors some numbers, in the widths of int and long. */
#include <stdio.h>

static void print_factors(unsigned long number) {
  char separator = '=';
  printf("%10lu (0x%08lX)", number, number);
  for (unsigned divisor = 2; (unsigned long)divisor * divisor <= number; ++divisor) {
    for (; number % divisor == 0; number /= divisor) {
      printf(" %c %u", separator, divisor);
      separator = '*';
    }
  }
  if (number > 1)
    printf(" %c %lu", separator, number);
  putchar('\n');
}

int main(void) {
  static const unsigned long numbers[] = {360, 6502, 65535, 1022727, 4294967295};
  for (unsigned i = 0; i < sizeof numbers / sizeof *numbers; ++i)
    print_factors(numbers[i]);
  printf("%-8s%d to %d\n", "int:", -32767 - 1, 32767);
  return 0;
}
