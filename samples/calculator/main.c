/* Two files, optimised as one program: evaluates its arguments in reverse Polish notation. */
// arguments: 6502 65 x 1975 - 7 /
#include "stack.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static long apply(char operation, long left, long right) {
  switch (operation) {
  case '+': return left + right;
  case '-': return left - right;
  case 'x': return left * right;
  case '/': return right == 0 ? 0 : left / right;
  }
  printf("'%c' is not one of + - x /\n", operation);
  exit(EXIT_FAILURE);
}

int main(int argc, char** argv) {
  struct stack* stack = stack_new();
  for (int i = 1; i < argc; ++i) {
    if (isdigit(argv[i][0])) {
      stack_push(stack, atol(argv[i]));
    } else {
      long right = stack_pop(stack);
      long left = stack_pop(stack);
      stack_push(stack, apply(argv[i][0], left, right));
    }
  }
  printf("%ld\n", stack_pop(stack));
  return 0;
}
