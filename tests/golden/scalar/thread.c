// run: -S --passes=promote,clean-up --emit=ir
void act(void);

void leaves_no_flag(char a, char b)
{
    char both = 0;
    if (a == 1 && b == 2)
        both = 1;
    if (both)
        act();
}

// Each arm of a comparator branches for itself, and no sign is put into a number.
void comparator(unsigned char a, unsigned char b, unsigned char byName) {
  int order;
  if (byName)
    order = a - b;
  else
    order = a > b;
  if (order > 0)
    *(volatile char*)0x400 = 1;
}
