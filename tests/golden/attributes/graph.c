// run: --passes=promote,clean-up --print=attribute-graph -o /dev/null
// run: --passes=promote,clean-up --print=attributes -o /dev/null
// Who asked whom, on the way to finding that two pointers never meet.
static char left, right;

static void copy(char *to, const char *from) { *to = *from; }

int main(void) {
  copy(&left, &right);
  return 0;
}
