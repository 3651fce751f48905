/* Every floating type has one format, so the functions for double serve them all. */
#include <math.h>
