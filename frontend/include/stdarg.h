/* cc65's layout of variable arguments, in macros that are expressions as ISO C requires. */
#ifndef _BRISK_STDARG_H
#define _BRISK_STDARG_H

#include_next <stdarg.h>

#undef va_start
#undef va_arg
#undef va_end
#define va_start(ap, last) ((void)sizeof(last), (void)((ap) = &__varargs__))
#define va_arg(ap, type) (*(type *)((ap) -= (sizeof(type) + 1) & ~1))
#define va_end(ap) ((void)(ap))

#endif
