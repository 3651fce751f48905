// run: --passes=promote,clean-up,mark-private,split-copies --emit=ir
static struct label { char *text; char width; } from[2], to[2];
static volatile unsigned char i;
static char word[4];

int main(void) { from[i].text = word; from[i].width = 4; to[i] = from[i]; return *to[i].text; }
