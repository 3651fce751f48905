/* Large structs that share their functions, cleared in parts; tables of signed steps; and pointers
   whose bytes are only compared. */
#include "../check.h"
#include <string.h>

struct ring {
  unsigned char data[128];
  unsigned char head;
};
struct port {
  int id;
  struct ring out;
  int position;
};

static volatile unsigned char one = 1;
static struct port first, second;
static const signed char steps[5] = {-128, -1, 0, 1, 127};

static int target;
static union {
  int *pointer;
  unsigned char bytes[2];
} punned, twin;

static void put(struct port *port, unsigned char byte) {
  port->out.data[port->out.head++ & 127] = byte;
  port->position += steps[byte % 5];
}

int main(void) {
  struct port *chosen = one ? &second : &first;
  struct port *other = one ? &first : &second;
  unsigned char index;
  for (index = 1; index <= 128 * one; ++index) {
    put(chosen, index);
    put(other, 5 * (index & 7));
  }
  CHECK(chosen->position == -25 && other->position == -16384);
  chosen->id = 7;
  memset(&chosen->out, 0, sizeof chosen->out);
  CHECK(chosen->id == 7 && chosen->position == -25 && chosen->out.head == 0);
  CHECK(chosen->out.data[one - 1] == 0 && chosen->out.data[127 * one] == 0);
  CHECK(other->out.data[one] == 10 && other->out.data[62 * one] == 35 && other->out.head == 128);

  punned.pointer = one ? &target : 0;
  twin.pointer = &target;
  CHECK(punned.bytes[one] != 0 && punned.bytes[one - 1] == twin.bytes[one - 1]);
  *punned.pointer = 3;
  CHECK(target == 3);
  return 0;
}
