// An int counter over a short array lives in an index register.
// run: -Oz --emit=asm
int main(void) {
    for (int i = 0; i < 40; ++i)
        ((char *)0x400)[i] = ' ';
    return 0;
}
