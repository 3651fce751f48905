/* Runs a generated document through the classic text filters: wc, detab, grep, sort, uniq, tr, rev
 * and a run-length coder. Written in the manner of K&R, walking pointers and with no library. */
#include "../bench.h"

#define TEXTSIZE 3000
#define MAXLINES 120
#define MAXLINE  100
#define NLINES   70
#define TABSTOP  8
#define ROUNDS   2

static const char *words[] = {
	"the", "quick", "brown", "fox", "jumps", "over", "lazy", "dog",
	"pack", "my", "box", "with", "five", "dozen", "liquor", "jugs"
};

static char text[TEXTSIZE], work[TEXTSIZE], pool[TEXTSIZE];
static char *lineptr[MAXLINES];
static char *inp;
static unsigned short next, sum;

static int rnd(void)
{
	next = next * 109u + 89;
	return next >> 8;
}

/* append: copy t to s; return the end of s */
static char *append(char *s, const char *t)
{
	while ((*s++ = *t++) != '\0')
		;
	return s - 1;
}

static int length(char *s)
{
	char *p = s;

	while (*p != '\0')
		p++;
	return p - s;
}

static int compare(char *s, char *t)
{
	for ( ; *s == *t; s++, t++)
		if (*s == '\0')
			return 0;
	return (int) *s - (int) *t;
}

static void reverse(char *s)
{
	char *t;
	int c;

	for (t = s + length(s) - 1; s < t; s++, t--) {
		c = *s;
		*s = *t;
		*t = c;
	}
}

static char *putnum(char *s, int n)
{
	char *p = s;

	do
		*p++ = n % 10 + '0';
	while ((n /= 10) > 0);
	*p = '\0';
	reverse(s);
	return p;
}

static void compose(char *p)
{
	int i, n;

	for (i = 0; i < NLINES; i++) {
		for (n = rnd() % 4 + 1; n > 0; n--) {
			p = append(p, words[rnd() & 15]);
			*p++ = (rnd() & 3) ? ' ' : '\t';
		}
		if (rnd() & 16)
			p = putnum(p, rnd() * 9);
		*p++ = '\n';
	}
	*p = '\0';
}

static void mix(char *p)
{
	while (*p)
		sum = (sum << 1 | sum >> 15) + *p++;
}

static void wc(char *p)
{
	int c, nl, nw, nc, inword;

	nl = nw = nc = inword = 0;
	while ((c = *p++) != '\0') {
		++nc;
		if (c == '\n')
			++nl;
		if (c == ' ' || c == '\n' || c == '\t')
			inword = 0;
		else if (!inword) {
			inword = 1;
			++nw;
		}
	}
	sum += nl + 3 * nw + nc;
}

static void detab(char *to, char *from)
{
	int col = 0;

	for ( ; *from; from++)
		if (*from == '\t')
			do
				*to++ = ' ';
			while (++col % TABSTOP != 0);
		else if ((*to++ = *from) == '\n')
			col = 0;
		else
			col++;
	*to = '\0';
}

/* readline: get a line into s; return its length, or -1 at the end */
static int readline(char *s, int lim)
{
	char *p = s;
	int c;

	if (*inp == '\0')
		return -1;
	while (--lim > 0 && (c = *inp++) != '\n')
		*p++ = c;
	*p = '\0';
	return p - s;
}

static int strindex(const char *s, const char *t)
{
	const char *p, *q, *r;

	for (p = s; *p != '\0'; p++) {
		for (q = p, r = t; *r != '\0' && *q == *r; q++, r++)
			;
		if (r > t && *r == '\0')
			return p - s;
	}
	return -1;
}

static void squeeze(char *s, int c)
{
	char *t;

	for (t = s; *s != '\0'; s++)
		if (*s != c)
			*t++ = *s;
	*t = '\0';
}

static void upper(char *s)
{
	for ( ; *s; ++s)
		if (*s >= 'a' && *s <= 'z')
			*s += 'A' - 'a';
}

static int number(char *s)
{
	int n = 0;

	while (*s && (*s < '0' || *s > '9'))
		s++;
	while (*s >= '0' && *s <= '9')
		n = 10 * n + (*s++ - '0');
	return n;
}

static void shellsort(char **v, int n)
{
	int gap, i, j;
	char *temp;

	for (gap = n / 2; gap > 0; gap /= 2)
		for (i = gap; i < n; i++)
			for (j = i - gap; j >= 0 && compare(v[j], v[j + gap]) > 0; j -= gap) {
				temp = v[j];
				v[j] = v[j + gap];
				v[j + gap] = temp;
			}
}

/* encode: a run of three or more becomes '~', a letter for its length, and the character */
static char *encode(char *to, char *from, char *end)
{
	char *run;
	int n;

	while (from < end) {
		for (run = from + 1; run < end && *run == *from && run - from < 26; run++)
			;
		if ((n = run - from) >= 3) {
			*to++ = '~';
			*to++ = 'A' + n - 1;
			*to++ = *from;
			from = run;
		} else
			while (n-- > 0)
				*to++ = *from++;
	}
	*to = '\0';
	return to;
}

static void decode(char *to, char *from)
{
	int c, n;

	while ((c = *from++) != '\0')
		if (c == '~') {
			for (n = *from++ - 'A' + 1; n > 0; n--)
				*to++ = *from;
			from++;
		} else
			*to++ = c;
	*to = '\0';
}

int main(void)
{
	char line[MAXLINE];
	char *p, **lp;
	int len, nlines, round;

	next = bench_seed;
	for (round = 0; round < ROUNDS; round++) {
		compose(text);
		wc(text);
		detab(work, text);

		inp = work;
		p = pool;
		nlines = 0;
		while ((len = readline(line, MAXLINE)) >= 0) {
			sum += strindex(line, "ox") + strindex(line, words[round + 4]) + number(line);
			append(p, line);
			lineptr[nlines++] = p;
			p += len + 1;
		}
		shellsort(lineptr, nlines);

		p = text;
		for (lp = lineptr; lp < lineptr + nlines; lp++) {
			if (lp > lineptr && compare(lp[-1], *lp) == 0)
				continue;
			append(line, *lp);
			reverse(line);
			p = append(append(p, line), "\n");
		}
		upper(text);
		sum += encode(work, text, p) - work;
		decode(text, work);
		squeeze(text, 'O');
		wc(text);
		mix(text);
	}
	return BENCH_VERDICT(sum, 0x8F81, 0x503E);
}
