unsigned long even(unsigned n, unsigned char salt);

unsigned long odd(unsigned n, unsigned char salt) { return even(n - 1, salt + 1) ^ (n << 4); }
