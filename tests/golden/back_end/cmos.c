// The 65C02 stores zero, steps A and goes through a pointer without an index.
// run: -t sim65c02 -O2 --emit=asm
unsigned char *volatile pointer;
volatile unsigned char flag;
int main(void) {
  flag = 0;
  *pointer = (*pointer ^ 5) + 1;
}
