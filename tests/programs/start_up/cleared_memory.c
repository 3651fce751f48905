/* Dirties a large BSS and has start-up's routine clear it again, which must reach both ends and stop there.
   It needs the whole-program link, which keeps main's own values out of the BSS that it clears. */
#ifndef SIZE
#define SIZE 1000
#endif

extern char _BSS_RUN__[], _BSS_SIZE__[];
volatile char large[SIZE];

int main(void) {
  volatile char* const start = _BSS_RUN__;
  unsigned i;

  for (i = 0; i < sizeof large; ++i)
    large[i] = 1;
  start[(unsigned)_BSS_SIZE__] = 7;
  __asm__("jsr zerobss");
  for (i = 0; i < sizeof large; ++i)
    if (large[i] != 0)
      return 1;
  return start[(unsigned)_BSS_SIZE__] == 7 ? 0 : 2;
}
