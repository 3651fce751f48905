unsigned char counter = 4;

unsigned char twice(void) { return counter * 2; }
