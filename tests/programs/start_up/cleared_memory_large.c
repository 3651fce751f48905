/* More pages than the routine has strips for. */
#define SIZE 11000
#include "cleared_memory.c"
