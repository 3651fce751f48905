// A run of instructions that recurs becomes a subroutine.
// run: -t sim6502 -Oz --emit=asm
#define PORT(n) (*(volatile unsigned char *)(0xC000 + (n)))
#define STROBE(n) (PORT(0) = PORT(1) ^ PORT(2), PORT(3) = 1, PORT(n) = n)
int main(void) {
  STROBE(4);
  STROBE(5);
  STROBE(6);
}
