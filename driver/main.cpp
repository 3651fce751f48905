#include "driver/driver.h"

int main(int count, char** arguments) { return brisk::runDriver({arguments, arguments + count}); }
