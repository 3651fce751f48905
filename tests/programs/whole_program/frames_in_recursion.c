/* Locals whose addresses go down a recursion, and structs that go down it by value. */
#include "../check.h"

struct Frame { int value; struct Frame *outer; };
struct Record { long total; unsigned char marks[5]; };

static volatile unsigned char one = 1;

static int chain(struct Frame *outer, int depth) {
  struct Frame own = {depth, outer};
  int sum = 0;
  if (depth != 0) {
    sum = chain(&own, depth - 1);
    return sum + own.value;
  }
  for (; outer; outer = outer->outer)
    sum += outer->value++;
  return sum;
}

/* Inlining shows a read through the null pointer, on a path that never runs. */
static int chosenAtThree(int *chosen, int count) {
  int own = count;
  if (count == 0)
    return *chosen;
  return chosenAtThree(count == 3 ? &own : chosen, count - 1);
}

static struct Record mark(struct Record record, unsigned char count) {
  struct Record result;
  if (count == 0)
    return record;
  record.marks[count] = count;
  result = mark(record, count - 1);
  result.total += record.marks[count] + record.marks[0];
  record.marks[0] = 9;
  return result;
}

int main(void) {
  struct Record record = {1, {2}};
  CHECK(chain(0, one * 4) == 24);
  CHECK(chosenAtThree(0, one * 5) == 3);
  record = mark(record, one * 4);
  CHECK(record.total == 19 && record.marks[4] == 4 && record.marks[0] == 2);
}
