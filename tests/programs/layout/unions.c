/* A stack of tagged values, and words that are used a byte at a time. */
#include "../check.h"

#define LOW(word) (*(unsigned char *)&(word))
#define HIGH(word) (*((unsigned char *)&(word) + 1))

enum { NUMBER, TEXT, NATIVE };
struct value {
  unsigned char tag;
  union {
    int number;
    const char *text;
    int (*native)(int);
  } as;
};

static volatile unsigned char one = 1;
static struct value stack[8], *top = stack;
static unsigned word, kept = 0x1234;
static long wide;

static int negate(int number) { return -number; }

static int pop(void) {
  --top;
  switch (top->tag) {
  case TEXT: return top->as.text[one];
  default: return top->as.number;
  }
}

int main(void) {
  unsigned char index;
  for (index = 0; index < 4 * one; ++index, ++top)
    top->as.number = 300 * index;
  top->tag = NATIVE;
  top++->as.native = negate;
  top->tag = TEXT;
  top->as.text = "ab";
  top[1] = top[0];
  top += 2;
  CHECK(top - stack == 7);
  CHECK(pop() == 'b' && pop() == 'b');
  top[-2].as.number += one;
  index = top[-1].tag;
  --top;
  CHECK(index == NATIVE && top->as.native(7) == -7 && pop() == 901 && pop() == 600);

  HIGH(word) = 2 * one;
  LOW(word) = one;
  word -= 2;
  CHECK(HIGH(word) == 1 && LOW(word) == 255);
  HIGH(kept) += one;
  CHECK(kept == 0x1334);
  wide = -one;
  HIGH(wide) = 0;
  CHECK(wide == -65281L);
  return 0;
}
