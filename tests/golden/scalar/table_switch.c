// run: --passes=promote,clean-up,mark-private,number-functions,clean-up --emit=ir
static volatile unsigned char port = 2;
static int stop(void) { return 0; }
static int go(void) { return 1; }
static int (*const handlers[])(void) = {go, stop, stop, go};

int main(void) { return handlers[port](); }
