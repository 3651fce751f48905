/* The interpreter's library must agree with cc65's, whose build gave the expected output. */
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char text[32];

static int compare(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }
static int place_of(const char *found) { return found != NULL ? found - text : -1; }

static void print(const char *format, ...)
{
    va_list list;

    va_start(list, format);
    vsnprintf(text, 6, format, list);
    va_end(list);
    fprintf(stdout, "[%s]\n", text);
}

static void strings(void)
{
    char *copy = strdup("pear");

    strncpy(text, "fig", 8);
    strncat(strcat(text, ", "), copy, 3);
    free(copy);
    printf("%s %d %d\n", text, strncmp(text, "fit", 2) == 0, strncmp(text, "fit", 3) < 0);
    printf("%d %d %d %d\n", place_of(strrchr(text, 'e')), place_of(strstr(text, "pe")),
           place_of(strpbrk(text, " ,")), place_of(memchr(text, 'p', 5)));
    printf("%u %u\n", strspn(text, "gif"), strcspn(text, "ae"));
    printf("%c %c %d %d\n", toupper('q'), tolower('Q'), isalpha('1') != 0, isspace('\t') != 0);
    strcpy(text, "acegik");
    printf("%d %d\n", place_of(bsearch("i", text, 6, 1, compare)), place_of(bsearch("d", text, 6, 1, compare)));
}

static void numbers(void)
{
    char *end;
    long value = strtol(strcpy(text, " -0x1fz"), &end, 0);
    div_t parts;
    int count;

    parts = div(17, 5);
    printf("%ld %d %lu %d\n", value, place_of(end), strtoul("777", NULL, 8), atoi("-12x"));
    printf("%d %d %*d|%-4c|%.2s|%%%n\n", parts.quot, parts.rem, 4, 7, 'x', "abc", &count);
    value = strtol("3000000000", NULL, 10);
    printf("%ld %d\n", value, errno == ERANGE);
    print("%d", count * 1000);
    print("%s", "cut short");
}

static void streams(void)
{
    int first = getchar();

    ungetc(first + 1, stdin);
    fputs(fgets(text, sizeof text, stdin), stdout);
    fwrite(text, 1, fread(text, 1, sizeof text, stdin), stdout);
    fputc(getchar() == EOF && feof(stdin) && !ferror(stdin) ? 'y' : 'n', stdout);
    fflush(stdout);
    write(STDOUT_FILENO, "!\n", 2);
}

static void finish(void) { puts("done"); }

int main(void)
{
    atexit(finish);
    strings();
    numbers();
    streams();
    exit(0);
}
