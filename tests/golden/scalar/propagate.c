// run: -S --passes=promote,simplify,propagate,dead-code,control-flow --emit=ir
int unsigned_where_positive(int a) { return a > 0 ? a / 10 : 0; }
int decided_by_mask(int a) { return (a & 15) < 16; }
unsigned char wraps_once(unsigned char i) { return i < 10 ? (i + 1u) % 10 : 0; }
