// run: --passes=promote,clean-up,mark-private,state-types --emit=ir
// The IR can carry what was inferred of each variable.
static struct { float weight; char *name; } item;
static char letter;

int main(void) {
  item.name = &letter;
  return item.weight > *item.name;
}
