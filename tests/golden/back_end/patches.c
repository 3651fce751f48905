// In RAM, a pointer that a loop does not change becomes the operand of its access.
// run: -t sim6502 -O3 --emit=asm --skip=unroll-offsets
// run: -t sim6502 -O3 --emit=asm --skip=unroll-offsets --no-patching
const unsigned char *volatile source;
int main(void) {
  const unsigned char *bytes = source;
  unsigned char i, mixed = 0;
  for (i = 0; i < 251; ++i)
    mixed ^= bytes[i];
  return mixed;
}
