/* scanf's kin with floats and long longs, and the older conversions beside them. */
#include <conio.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "../check.h"

static const char *keys = "6.5 ";
static unsigned echoes;

char cgetc(void) { return *keys++; }
void __fastcall__ cputc(char c) { echoes += c != 0; }

int main(void)
{
    float x, y;
    double z;
    int64_t wide;
    int count, number;
    signed char tiny[2] = {1, 1};
    char word[8], letters[3] = "??";

    CHECK(sscanf("1.5,-2e3 % 0x10", "%f,%G %% %lf%n", &x, &y, &z, &count) == 3);
    CHECK(x == 1.5 && y == -2000 && z == 16 && count == 15);
    CHECK(sscanf("-12345678901 0x1f -2", "%" SCNd64 "%i%hhd", &wide, &number, tiny) == 3);
    CHECK(wide == -12345678901 && number == 31 && tiny[0] == -2 && tiny[1] == 1);
    CHECK(sscanf("12345 skipped a]b-c", "%2f%d %*s %[]a-b]%2c", &x, &number, word, letters) == 4);
    CHECK(x == 12 && number == 345 && strcmp(word, "a]b") == 0 && strcmp(letters, "-c") == 0);
    CHECK(sscanf("  ", "%f", &x) == EOF && sscanf("1e+", "%f", &x) == 0 && sscanf("7", "%f%f", &x, &y) == 1);

    CHECK(scanf("%[^=]=%f", word, &x) == 2 && strcmp(word, "pi") == 0 && x == 3.25);
    CHECK(getchar() == ';' && fscanf(stdin, "%f", &x) == EOF);
    CHECK(cscanf("%f", &x) == 1 && x == 6.5 && echoes == 4);
    return 0;
}
