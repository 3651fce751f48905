// run: -O3 --passes=promote,clean-up,mark-private,row-tables,clean-up --remarks --emit=ir
static char map[6][100];
static volatile unsigned char x, y;

int main(void)
{
    for (unsigned char n = 0; n < 200; n++)
        map[y][x]++;
    return 0;
}
