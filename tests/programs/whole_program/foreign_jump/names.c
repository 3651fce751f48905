#include <setjmp.h>

/* Its name in assembly differs between versions of cc65. */
int (*const set_jump)(jmp_buf) = setjmp;
