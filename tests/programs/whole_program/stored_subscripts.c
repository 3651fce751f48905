/* A subscript is bounded only where every path goes on to store through it. */
#include "../check.h"
#include <stdlib.h>

static volatile int five = 5, large = 1000;
static int heap[40], size, refused;
static char marks[10];

static void push(int key) {
  int hole = size++;
  while (hole > 0 && heap[(hole - 1) / 2] > key) {
    heap[hole] = heap[(hole - 1) / 2];
    hole = (hole - 1) / 2;
  }
  heap[hole] = key;
}

static int pop(void) {
  int top = heap[0], last = heap[--size], hole = 0, child;
  while ((child = 2 * hole + 1) < size) {
    if (child + 1 < size && heap[child + 1] < heap[child])
      ++child;
    if (last <= heap[child])
      break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = last;
  return top;
}

static void mark(int index) {
  if (index & 1)
    marks[index] = 1;
  else if (index < 10)
    marks[index] = 2;
  else
    refused = index;
}

int main(void) {
  int index;
  for (index = 0; index < 8 * five; ++index)
    push(index * 7 % 40 * 100);
  for (index = 0; size != 0; ++index)
    CHECK(pop() == index * 100);
  CHECK(index == 40);

  mark(five);
  mark(large);
  CHECK(marks[five] == 1 && refused == 1000);

  index = large;
  if (index >= 10)
    exit(0);
  marks[index] = 3;
  return marks[five];
}
