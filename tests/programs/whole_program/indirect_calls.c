/* Calls through tables, parameters and variables, which become direct or specialised. */
#include "../check.h"

static volatile unsigned char zero = 0;

static int increment(int value) { return value + 1; }
static int twice(int value) { return value * 2; }
static int negate(int value) { return -value; }

static const struct command {
  char key;
  int (*run)(int);
} commands[] = {{'i', increment}, {'t', twice}, {'n', negate}, {'d', twice}};

static int (*chosen)(int);
static int values[4], others[4];

static void apply(int *to, const int *from, int (*operation)(int)) {
  unsigned char index;
  for (index = 0; index < 4; ++index)
    to[index] = operation(from[index]);
}

int main(void) {
  unsigned char index;
  int value = zero;
  for (index = 1; index <= 4 + zero; ++index)
    value = commands[index - 1].run(value);
  CHECK(value == -4);

  for (index = 0; index < 20; ++index) {
    apply(others, values, increment);
    apply(values, others, index & 1 ? negate : twice);
    apply(values, values, negate);
  }
  CHECK(values[3] == 341 && others[0] == 341);

  chosen = zero ? increment : negate;
  CHECK(chosen(value) == 4);
  return 0;
}
