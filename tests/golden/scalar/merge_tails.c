// run: -S --passes=promote,clean-up,merge-tails,control-flow --emit=ir
void first(void), second(void), show(char, int);

void shares_the_calls(char which)
{
    if (which) { first(); show(1, 2); show(3, 4); } else { second(); show(1, 2); show(3, 5); }
}
