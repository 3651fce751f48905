// run: --remarks --passes=promote,clean-up,whole-program,narrow-interfaces,narrow,clean-up --emit=ir
// `i` carries nothing between calls, `row` fits a byte, and nothing reads `history`.
volatile unsigned char port;
static int i, row, history[4];

static int send(int count)
{
    for (i = 0; i < count; ++i)
        port = row;
    history[count & 3] = row;
    return count & 15;
}

int main(void)
{
    row = port & 31;
    row = send(port);
    return send(row);
}
