/* An interpreter, whose cases move its cursor further and use few of the fields taken apart first. */
#include "../check.h"

static unsigned char code[600];
static unsigned char registers[4];
static volatile unsigned char zero;

static unsigned run(const unsigned char* pc) {
  unsigned total = 0, place = 250;
  for (;;) {
    const unsigned char op = *pc++, x = op & 3, y = op >> 2 & 3;
    place += 2;
    switch (op >> 4) {
    case 0: return total + place;
    case 1: registers[x] = *pc++; break;
    case 2: registers[x] += registers[y]; break;
    case 3: total += pc[0] | pc[1] << 8; pc += 2; break;
    case 4: if (--registers[x] != 0) pc -= *pc; else ++pc; break;
    case 5: place += 2; break;
    case 6: place -= 1; total += pc[-1]; break;
    case 7: total += registers[y]; break;
    case 8: total ^= place; break;
    }
  }
}

int main(void) {
  static const unsigned char program[] = {0x10, 3,    0x11, 5,    0x21, 0x30, 1, 1, 0x50,
                                          0x60, 0x90, 0x40, 8,    0x74, 0x80, 0};
  unsigned start, i;
  /* Each byte of the program comes to lie at the end of a page. */
  for (start = zero; start < 300; ++start) {
    for (i = 0; i < sizeof program; ++i)
      code[start + i] = program[i] + zero;
    CHECK(run(code + start) == ((3 * (0x101 + 0x60) + 11) ^ 297) + 299);
  }
  return 0;
}
