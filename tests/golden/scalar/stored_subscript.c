// run: --passes=promote,clean-up,mark-private,program-values,narrow,clean-up --emit=ir
static volatile char input;
static char stack[100];
static int count;

/* The store shows that `count` is small, although nothing tests it. */
static void push(char c) { int n = count; stack[n] = c; count = n + 1; }

int main(void)
{
    while (input)
        push(input);
    return count / 3;
}
