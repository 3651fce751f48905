// run: -S --passes=promote,simplify,dead-code --emit=ir
struct point { char x; int y; };
union word { unsigned whole; unsigned char bytes[2]; };
void escape(int *);

int copied_struct(char x, int y) { struct point a, b; a.x = x; a.y = y; b = a; return b.x + b.y; }
unsigned char high_byte(unsigned value) { union word w; w.whole = value; return w.bytes[1]; }
int stays_in_memory(void) { int n = 1; escape(&n); return n; }
