// run: --passes=promote,clean-up,mark-private,number-functions,split-planes,counting-planes,clean-up,dead-globals --emit=ir
static volatile unsigned char port;
static void walk(void) { port = 1; }
static void jump(void) { port = 2; }
static void fall(void) { port = 3; }
static void (*const actions[])(void) = { walk, jump, fall };

int main(void) { actions[port](); return 0; }
