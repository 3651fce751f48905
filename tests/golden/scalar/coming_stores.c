// run: --passes=promote,clean-up,mark-private,program-values,narrow,clean-up --emit=ir
static volatile char input;
static char keys[100];
static int count;

/* Whether or not the loop runs, `keys[hole]` is stored next. So `hole` and `count` are small. */
static void insert(char key)
{
    int hole = count++;
    for (; hole > 0 && keys[hole - 1] > key; --hole)
        keys[hole] = keys[hole - 1];
    keys[hole] = key;
}

int main(void)
{
    while (input)
        insert(input);
    return count / 3;
}
