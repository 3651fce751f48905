// run: -S --passes=promote,simplify,control-flow,range-tests,control-flow,dead-code --emit=ir
void act(void);

void sign_first(int x) { if (x >= 0 && x < 320) act(); }
void sign_last(int x) { if (x > 199 || x < 0) return; act(); }
void limit_may_be_negative(int x, int n) { if (x >= 0 && x < n) act(); }
void tests_between(int x, int y) { if (x >= 0 && y >= 0 && x < 320 && y < 200) act(); }
void around_zero(int d) { if (d < -8 || d > 8) return; act(); }
