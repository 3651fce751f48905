// run: --passes=unreachable,promote,clean-up,rotate-counting,clean-up --print=loops
// Estimates for loops that cannot be counted, and for the code that follows a search or a check.
unsigned char expected[500], actual[500], running;

void after_search(void) {
  int i;
  for (i = 0; i < 500; ++i)
    if (expected[i] != actual[i]) return;
  for (i = 0; i < 100; ++i) actual[i] = 0;
}

void dispatch(const unsigned char* code) {
  while (running) {
    switch (*code++) {
    case 0: running = 0; break;
    case 1: ++actual[0]; break;
    case 2: --actual[0]; break;
    case 3: actual[1] = actual[0]; break;
    case 4: actual[0] = actual[1]; break;
    case 5: actual[0] = *code++; break;
    case 6: code += actual[0]; break;
    }
  }
}

int main(void) {
  int i;
  for (i = 0; i < 500; ++i)
    if (expected[i] != actual[i]) return 1;
  while (running) dispatch(expected);
  return 0;
}
