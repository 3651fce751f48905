/* Registers and flags pass between C and neighbouring asm statements. */
#include "../check.h"

#define SWAPPED(word) (__AX__ = (word), asm("sta tmp1\n txa\n ldx tmp1"), __AX__)

static unsigned char table[4] = {1, 2, 3, 4}, total;
static volatile unsigned word = 0x1234;
unsigned char named = 40;

static unsigned char leftInA(void) { asm("lda #%b\n ldx #0", 3 + 4); }

static unsigned char argumentInA(unsigned char value) {
  asm("asl a");
  return __A__;
}

static unsigned returnsItself(void) {
  asm("lda #<%w", 0x1234);
  asm("ldx #>%w", 0x1234);
  asm("rts");
  return 0;
}

static void sumTable(void) {
  asm("ldx #3");
  asm("lda #0");
  asm("clc");
again:
  asm("adc %v,x ; 100%% assembly", table);
  asm("dex");
  asm("bpl %g", again);
  asm("sta %v", total);
}

static int leavesForC(unsigned char value) {
  __A__ = value;
  asm("cmp #10");
  asm("bcc %g", small);
  asm("beq skip");
  value *= 2;
  asm("skip: nop");
  return value;
small:
  return -1;
}

static unsigned char keepsY(void) {
  asm("ldy #2");
  total = table[word & 1];
  asm("lda %v,y", table);
  return __A__;
}

int main(void) {
  CHECK(SWAPPED(word) == 0x3412 && SWAPPED(SWAPPED(word)) == 0x1234);
  CHECK(leftInA() == 7 && argumentInA(21) == 42 && returnsItself() == 0x1234);
  sumTable();
  CHECK(total == 10);
  CHECK(leavesForC(9) == -1 && leavesForC(10) == 10 && leavesForC(11) == 22);
  CHECK(keepsY() == 3);
  __EAX__ = 0x01020304;
  asm("inc sreg+1");
  CHECK(__EAX__ == 0x02020304);
  asm volatile("%s _named", "inc");
  CHECK(named == 41);
}
