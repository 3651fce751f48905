// run: -S --passes=promote,clean-up,bound-subscripts,sink --emit=ir
int small[100], large[300];

int multiplies_only_if_wanted(int a, int b, char wanted) { int n = a * b; if (wanted) return n; return 0; }
int byte_subscript(int i) { return small[i]; }
int word_subscript(int i) { return large[i]; }
