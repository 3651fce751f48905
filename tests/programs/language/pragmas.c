/* cc65's pragmas that change what a program computes. */
#include "../check.h"

#pragma static-locals(push, on)
static int count(void) {
  int calls;
  return ++calls;
}

static const char *kept(char letter) {
  char text[2] = {letter};
  return text;
}
#pragma static-locals(pop)

#pragma signed-chars(push, on)
static char withSign = '\xFF';
#pragma signed-chars(pop)
static char withoutSign = '\xFF';

#pragma writable-strings(push, on)
static char *first = "same", *second = "same";
#pragma writable-strings(pop)

static const void packed = {(char)1, 0x0302, 4L};

int main(void) {
  const char *text = kept(7);
  count();
  CHECK(count() == 2 && text[0] == 7);
  CHECK(withSign == -1 && withoutSign == 255);
  *first = 0;
  CHECK(*second == 's');
  CHECK(sizeof packed == 7 && ((const char *)&packed)[2] == 3);
  _Pragma("charmap(0x7A, 1)") CHECK('z' == 1 && "z"[0] == 1);
}
