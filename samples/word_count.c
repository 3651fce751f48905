/* Standard input: counts lines, words and bytes, like wc. */
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>

int main(void) {
  unsigned long lines = 0, words = 0, bytes = 0;
  bool in_word = false;
  for (int c; (c = getchar()) != EOF; ++bytes) {
    lines += c == '\n';
    words += !in_word && !isspace(c);
    in_word = !isspace(c);
  }
  printf("%lu lines, %lu words, %lu bytes\n", lines, words, bytes);
  return 0;
}
