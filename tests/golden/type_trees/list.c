// run: --passes=promote,clean-up,mark-private --print=type-trees -o /dev/null
static struct node { struct node *next; float weight; char tag; } pool[40];
static volatile unsigned char i;

static float weigh(const struct node *n) { return n->next->weight * 2; }

int main(void) { pool[i].next = &pool[i]; pool[i].tag++; return weigh(&pool[i]) > 1; }
