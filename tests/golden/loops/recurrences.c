// run: --passes=unreachable,promote,clean-up,narrow,clean-up,rotate-counting,clean-up --print=scev
int grid[11][20];

int sum_of_squares(int n) {
  int i, sum = 0;
  for (i = 0; i < n; ++i) sum += i * i;
  return sum;
}

void nest(void) {
  unsigned char row, column;
  for (row = 0; row < 10; ++row)
    for (column = 0; column < 20; ++column) grid[row + 1][column] = row;
}

// `before` takes its value from another counter, a step late.
void follower(char* out, int n) {
  int i, before = -3;
  for (i = 0; i < n; ++i) {
    out[i] = before;
    before = 3 * i;
  }
}
