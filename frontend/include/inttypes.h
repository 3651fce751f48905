/* Adds the formats for printing 64-bit integers to cc65's header. */
#include_next <inttypes.h>

#ifndef PRId64
#define PRId64 "lld"
#define PRIi64 "lli"
#define PRIo64 "llo"
#define PRIu64 "llu"
#define PRIx64 "llx"
#define PRIX64 "llX"
#endif
