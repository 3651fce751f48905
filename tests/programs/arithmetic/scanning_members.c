/* The format says that a float is read, although the pointer leads to a struct. Old programs
   declare atof themselves, and only the whole-program link can tell that they do not define it. */
#include <stdio.h>

double atof();

static struct {
    float x;
    int y;
} point;

int main(void) { return sscanf("2.5", "%f", &point.x) != 1 || point.x != atof("2.5"); }
