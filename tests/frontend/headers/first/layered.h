first
#include_next <layered.h>
