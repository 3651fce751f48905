/* The widest routines take all of cc65's scratch bytes, which a file compiled apart also needs for
   its pointers. */
#include "../check.h"

int seven = 7, *volatile number = &seven;
volatile float half = 0.5f;
long long big = 1LL << 40, small = 3, *volatile left = &big, *volatile right = &small;

int main(void) {
  CHECK(*number * half == 3.5f);
  *left = *left * *right / *right;
  CHECK(big == 1LL << 40);
}
