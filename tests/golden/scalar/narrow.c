// run: -S --passes=promote,clean-up,rotate-counting,clean-up,narrow,clean-up --emit=ir
extern char table[256];

void counts_to_256(void) { for (int i = 0; i < 256; i++) table[i] = i * 3; }
char low_byte_only(long a, long b) { return a + b; }
long needs_three_bytes(unsigned a, unsigned char b) { return (long)a * b; }
