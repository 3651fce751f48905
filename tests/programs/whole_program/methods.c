/* A method gets every object that can lead to it, also when an object changes its class. */
#include "../check.h"

struct shape;
struct methods {
  int (*grow)(struct shape *self, struct shape *other);
};
struct shape {
  const struct methods *methods;
  int size;
};

static volatile unsigned char one = 1;

static int twice(struct shape *self, struct shape *other) { return self->size *= 2 * other->size; }
static int add(struct shape *self, struct shape *other) { return self->size += other->size; }
static const struct methods doubling = {twice}, adding = {add};

static struct shape square = {&doubling, 3}, line = {&adding, 1}, turncoat = {&doubling, 5};
static struct shape *shapes[] = {&square, &line, &turncoat};
static struct shape *current;

static struct shape *advance(void) { return current = shapes[one]; }

int main(void) {
  unsigned char index;
  int (*method)(struct shape *, struct shape *);
  for (index = 0; index < 2 + one; ++index)
    shapes[index]->methods->grow(shapes[index], &line);
  CHECK(square.size == 6 && line.size == 2 && turncoat.size == 20);

  shapes[2 * one]->methods = &adding;
  CHECK(shapes[2 * one]->methods->grow(shapes[2 * one], &square) == 26);
  CHECK(turncoat.size == 26);

  /* The object that chose the method is not the one that it gets. */
  current = shapes[one - 1];
  method = current->methods->grow;
  advance();
  CHECK(method(current, &square) == 24);
  CHECK(line.size == 24);
  return 0;
}
