/* Recursion: solves the eight queens puzzle by backtracking. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { SIZE = 8 };

static uint8_t column_of[SIZE];
static unsigned solutions;

static bool is_safe(uint8_t row, uint8_t column) {
  for (uint8_t above = 0; above < row; ++above) {
    int shift = column - column_of[above];
    if (shift == 0 || shift == row - above || shift == above - row)
      return false;
  }
  return true;
}

static void print_board(void) {
  for (uint8_t row = 0; row < SIZE; ++row) {
    for (uint8_t column = 0; column < SIZE; ++column)
      putchar(column == column_of[row] ? 'Q' : '.');
    putchar('\n');
  }
}

static void place(uint8_t row) {
  if (row == SIZE) {
    if (solutions++ == 0)
      print_board();
    return;
  }
  for (uint8_t column = 0; column < SIZE; ++column) {
    if (is_safe(row, column)) {
      column_of[row] = column;
      place(row + 1);
    }
  }
}

int main(void) {
  place(0);
  printf("%u solutions\n", solutions);
  return 0;
}
