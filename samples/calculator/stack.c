#include "stack.h"

#include <stdlib.h>

struct cell {
  struct cell* below;
  long value;
};

struct stack {
  struct cell* top;
};

static void* allocate(size_t size) {
  void* memory = calloc(1, size);
  if (memory == NULL)
    exit(EXIT_FAILURE);
  return memory;
}

struct stack* stack_new(void) { return allocate(sizeof(struct stack)); }

void stack_push(struct stack* stack, long value) {
  struct cell* cell = allocate(sizeof *cell);
  *cell = (struct cell){.below = stack->top, .value = value};
  stack->top = cell;
}

long stack_pop(struct stack* stack) {
  struct cell* cell = stack->top;
  if (cell == NULL)
    return 0;
  long value = cell->value;
  stack->top = cell->below;
  free(cell);
  return value;
}
