/* Debian's cc65 leaves NULL out of this header. */
#include_next <stdlib.h>

#ifndef NULL
#define NULL 0
#define _HAVE_NULL
#endif
