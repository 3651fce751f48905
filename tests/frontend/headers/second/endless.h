#include <endless.h>
#include <endless.h>
