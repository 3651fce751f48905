/* Comparing or scaling by a constant takes short cuts, which must agree with the routines. */
#include <float.h>
#include <math.h>
#include <string.h>

static const float magnitudes[] = {0, FLT_TRUE_MIN, FLT_MIN, 1e-19f, 0x1p-63f, 1, 2.4999998f, 2.5f, 2.5000002f,
                                   0x1p64f, 0x1p65f, FLT_MAX, INFINITY, NAN};
static volatile float hidden;
static float x;
static int failed_line;

#define ORDER(a, b) (((a) < (b)) + 2 * ((a) <= (b)) + 4 * ((a) > (b)) + 8 * ((a) >= (b)) + 16 * ((a) == (b)))

static int order_with_hidden(void) { return ORDER(x, hidden); }
static int is_same(float a, float b) { return memcmp(&a, &b, sizeof a) == 0; }

#define COMPARE(constant)                          \
  hidden = (constant);                             \
  if (ORDER(x, constant) != order_with_hidden())   \
    failed_line = __LINE__
#define SCALE(op, constant)                        \
  hidden = (constant);                             \
  if (!is_same(x op(constant), x op hidden))       \
    failed_line = __LINE__

int main(void) {
  unsigned i;

  /* Enough rounds that speed is worth bytes. */
  for (i = 0; i < 280; ++i) {
    x = magnitudes[i / 2 % 14];
    if (i % 2)
      x = -x;
    COMPARE(0.0f);
    COMPARE(-0.0f);
    COMPARE(2.5f);
    COMPARE(-2.5f);
    COMPARE(INFINITY);
    COMPARE(-INFINITY);
    COMPARE(NAN);
    SCALE(*, 2.0f);
    SCALE(*, 0x1p63f);
    SCALE(*, 0x1p-63f);
    SCALE(*, 0x1p64f);
    SCALE(/, 4.0f);
    SCALE(/, 0x1p-63f);
  }
  return failed_line;
}
