/* Assembly that defines one of the library's names is called, not the compiler's version. */
int __fastcall__ atoi(const char* text);
int __fastcall__ toupper(int c);

static volatile char digit[] = "1";

int main(void) { return atoi((const char*)digit) != 77 || toupper(digit[0]) != 77; }
