unsigned pass(unsigned n) { return n; }
