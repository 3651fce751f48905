// run: --passes=promote,clean-up,mark-private,split-planes,clean-up --remarks --emit=ir
static struct node { struct node *next; int key; } pool[20], *head;
static volatile unsigned char input;

int main(void)
{
    struct node **link = &head;
    while (*link && (*link)->key < 7)
        link = &(*link)->next;
    *link = &pool[input];
    (*link)->key = 300;
    return 0;
}
