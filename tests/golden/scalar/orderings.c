// run: -S --passes=promote,clean-up --emit=ir
_Bool before_the_shift(int x) { return x >> 4 < 25; }
_Bool before_the_division(int x) { return x / 10 > -3; }
_Bool before_the_product(unsigned char x) { return x * 8 + 4 > 200; }
_Bool product_may_wrap(unsigned x) { return x * 8 > 200; }
_Bool difference_of_bytes(unsigned char a, unsigned char b) { return a - b >= 0; }
_Bool difference_may_wrap(int a, int b) { return a - b > 0; }
_Bool three_way(int a, int b) { return (a > b) - (a < b) <= 0; }
