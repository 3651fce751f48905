/* Assembly may name what only another file declares, be it a function or a variable. */
int main(void) {
  asm("inc _counter");
  asm("jsr _twice");
  return __A__ != 10;
}
