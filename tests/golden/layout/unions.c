// run: --remarks --passes=promote,clean-up,mark-private,split-planes,clean-up --emit=ir
volatile unsigned char port;
static struct { unsigned char isText; union { int number; const char* text; } as; } stack[9], *top = stack;
static unsigned word;

int main(void)
{
    while (port) {
        if ((top->isText = port))
            top->as.text = "text";
        else
            top->as.number = port;
        ++top;
    }
    *(unsigned char*)&word = port;
    *((unsigned char*)&word + 1) = port;
    while (top-- != stack)
        word -= top->isText ? top->as.text[port] : top->as.number;
    return word;
}
