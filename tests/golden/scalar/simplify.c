// run: -S --passes=promote,simplify --emit=ir
unsigned remainder(unsigned a, unsigned d) { return a - a / d * d; }
unsigned powers_of_two(unsigned a) { return a * 8 / 4 % 64; }
int constants_meet(int a, int b) { return (a + 3) + (b - 5); }
_Bool tests_bit(unsigned a) { return (a >> 5) & 1; }
void pokes(unsigned i) { *(char *)(0x400 + i) = 1; }
