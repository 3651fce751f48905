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
