/* Designators, omitted braces, overriding, and addresses that the linker works out. */
#include "../check.h"
#include <stddef.h>

struct Point {
  int x, y;
};
struct Shape {
  char name[4];
  struct Point corners[2];
  unsigned filled : 1, : 2, colour : 4;
  union {
    char small;
    long large;
  };
};
struct List {
  char count;
  int items[];
};

#define SHAPE(x) {"abc", 1, x, {3}, 1, 9, .large = -1, .small = 5, .corners[1].y = 4}

static const struct Shape fixed = SHAPE(2);
static int sparse[] = {[4] = 1, 2, [1] = 3, [4] = 4};
static struct List list = {2, {10, 20}};
static char exact[3] = "xyz", braced[] = {"hi"}, rows[][3] = {"a", "bc"};
static struct Point *literal = &(struct Point){.y = 6};
static const int *inside = &fixed.corners[1].y - 1;
static const unsigned char halves[] = {(unsigned)&sparse[1] & 0xFF, (unsigned)&sparse[1] >> 8};
static char sized[offsetof(struct Shape, corners[1].y)];
static volatile int two = 2;

static int isShape(const struct Shape *shape) {
  return shape->name[2] == 'c' && shape->name[3] == 0 && shape->corners[0].y == 2 &&
         shape->corners[1].x == 3 && shape->corners[1].y == 4 && shape->filled == 1 &&
         shape->colour == 9 && shape->large == 5;
}

int main(void) {
  struct Shape local = SHAPE(two);
  struct Point point = {two}, pair[2] = {point, [1].y = 7};
  CHECK(isShape(&fixed) && isShape(&local));
  CHECK(sizeof sparse == 12 && sparse[0] == 0 && sparse[1] == 3 && sparse[4] == 4 && sparse[5] == 2);
  CHECK(list.items[1] == 20 && sizeof list == 1);
  CHECK(exact[2] == 'z' && sizeof braced == 3 && sizeof rows == 6 && rows[1][1] == 'c');
  CHECK(literal->x == 0 && literal->y == 6 && *inside == 3 && sizeof sized == 10);
  CHECK((halves[1] << 8 | halves[0]) == (int)&sparse[1]);
  CHECK(pair[0].x == 2 && pair[0].y == 0 && pair[1].x == 0 && pair[1].y == 7);
  for (int turn = 0; turn < 2; ++turn) {
    int *fresh = (int[3]){turn, 1};
    char text[12] = "long enough";
    CHECK(fresh[0] == turn && fresh[2]++ == 0 && text[10]++ == 'h');
  }
}
