#define NOTHING(x)

unsigned char a, b, table[10], grid[4][4];
int number;
struct { int hits[3]; } players[2];
void next(void);

void precedence(void) {
  number = a & 1 == 0; // warning: this '&' works on the result of '=='
  number = a != b | a; // warning: this '|' works on the result of '!='
  number = a << 8 + b; // warning: this '<<' works on the result of '+'
  number = 0 < a < 10; // warning: this '<' works on the result of '<'
  number = a & (b == 0);
  number = a == 1 | b == 2 | number > 3;
  number = a << -number;
  number = a < 3 == b < 3;
}

void tests(void) {
  if (a = b) // warning: this condition assigns
    next();
  while (a = table[a]) // warning: this condition assigns
    next();
  if ((a = b))
    next();
  if (a); // warning: this ';' is the whole body of the 'if'
  if (a) {}
  if (a) NOTHING(1);
  if (a); else next();
  if (a)
    ;
  switch (a) {
  case -1: // warning: this case is never chosen: the 'unsigned char' holds only 0 to 255
  case 255:
  case 256: next(); // warning: this case is never chosen
  }
}

void overruns(void) {
  int i;
  for (i = 0; i <= 10; ++i)
    table[i] = 0; // warning: when 'i' is 10, index 10 is outside an array of 10 elements
  for (unsigned char j = 0; j < 10; j++) {
    int difference = table[j] - table[j - 1]; // warning: when 'j' is 0, index -1 is outside
    number += difference;
  }
  for (a = 3; a > 0; a -= 1)
    ++players[0].hits[a]; // warning: when 'a' is 3, index 3 is outside an array of 3 elements
  for (i = 0; i < 12; i += 3)
    table[i] = 0;
  for (i = 1; i & 15; ++i)
    number = 0;
  for (i = 20; i < 12; ++i)
    table[i] = 0;
  for (i = 0; i < 16; ++i)
    grid[0][i] = 0;
  for (i = 0; i < 20; ++i)
    if (i < 10 && table[i])
      table[i] = 0;
  for (i = 0; i < 20; ++i)
    if (table[i] == 0)
      break;
  for (i = 0; i < 11; ++i)
    table[i] = ++i;
  for (a = 0; a < 20; ++a) {
    table[a] = 0;
    next();
  }
}
