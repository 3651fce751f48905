"""Short loops that cross each kind of counter, bound and body."""
from .generator import Generator

KERNELS = 4

# Every subscript is a counter below 600 plus at most 8.
PROLOGUE = """#include <stdio.h>
#include <string.h>
#define SCREEN ((unsigned char *)0xC000)
static unsigned char a[610], b[610], tiny[50], grid[12][50];
static int words[610];
static struct { unsigned char tag; int value; } records[610];
static const unsigned char table[8] = {3, 1, 4, 1, 5, 9, 2, 6};
static unsigned total, hidden;
static volatile unsigned zero;
static void note(unsigned value) { total = total * 3 + value; }
"""
MAIN = """int main(void) {
  int i;
  for (i = 0; i < 610; ++i) { a[i] = i * 7 + zero; b[i] = i ^ i >> 3; words[i] = i * 99; SCREEN[i] = i; }
%s
  for (i = 0; i < 610; ++i) note(a[i] + b[i] + words[i] + records[i].tag + records[i].value + SCREEN[i]);
  for (i = 0; i < 600; ++i) note(tiny[i %% 50] + grid[i %% 12][i / 12]);
  printf("%%u %%u\\n", total, hidden);
  return 0;
}
"""

# `@` stands for the counter, `{x}` and `{y}` for places in memory.
ARRAYS = ["a[#]", "b[#]", "p[#]", "q[#]", "words[#]", "SCREEN[#]", "records[#].tag", "records[#].value"]
SUBSCRIPTS = ["@", "@", "@", "@", "@ + 1", "@ + 2", "@ + 8", "@ >> 3", "(@ + 1) >> 1", "599 - @"]
STATEMENTS = [
    "{x} = {y};", "{x} = {y};", "{x} = 0;", "{x} = mode;", "{x} += @;", "sum += {x};", "sum = sum * 5 + {x};",
    "sum += @;", "sum += @ * @;", "wide += (unsigned long)@ * @;", "hidden += {x};", "sum ^= table[@ & 7];",
    "sum += 1 << (@ & 7);", "p[@ >> 3] ^= 1 << (@ & 7);", "if (b[@ >> 3] & 1 << (@ & 7)) sum += @;",
    "if ({x} == 77) break;", "if ({x} & 1) {y} ^= 3;", "if (mode) sum += 3; else {x}++;",
    "if (@ > 20) sum += @ * 40;", "note(@);", "*cursor++ = {x};", "sum += *cursor++;",
    "if ({x} & 2) sum += *cursor++;", "place += direction; sum ^= place;", "{x} = (unsigned char)(@ + 3);",
    "sum += @ % (mode + 7) + @ / 40;", "sum += (@ + 3) % (mode + 200);", "sum ^= (@ + 1) / (mode * 300 + 2);",
    "{{ int row = mode - 1; if (row < 0) row = 11; else if (row > (int)zero) row = 0; sum += grid[row][@ & 31]; }}",
    "{{ unsigned char k = 0; while (k < 8 && q[@ + k] == table[k]) ++k; sum += k; }}",
]
ROW_STATEMENTS = ["sum += grid[i][j];", "grid[i][j] = 7;", "p[i * 40 + j] ^= grid[i][j];", "sum += j < i;",
                  "grid[i][q[j] & 31] += j;"]
FORMS = [
    "for (@ = {low}; @ < ({type}){high}; @ += {step}) {{ {body} }}",
    "for (@ = {low}; @ < ({type}){high}; @ += {step}) {{ {body} }}",
    "for (@ = {low}; @ <= ({type}){high}; @ += {step}) {{ {body} }}",
    "@ = {low}; do {{ {body} @ += {step}; }} while (@ < ({type}){high});",
    "for (@ = {high}; @ != {low}; --@) {{ {body} }}",
    "@ = {high}; while (@-- > {low}) {{ {body} }}",
    "for (@ = {low}; @ != {high}; ++@) {{ {body} }}",
    "for (@ = {low}; q[@] != 200 && @ < {high}; ++@) {{ {body} }}",
    "{{ unsigned char *walk = p + {low}, *end = p + {high};"
    " for (@ = {low}; walk < end; walk += {step}, @ += {step}) {{ sum += *walk; {body} }} note(walk - p); }}",
    "{{ int *walk = words + {high}; for (@ = {high}; walk != words + {low}; --@) {{ *--walk ^= sum; {body} }} }}",
]
SIGNED_FORM = "for (@ = {high}; @ >= ({type}){low}; @ -= {step}) {{ {body} }}"
# Loops that need no body: scans up to a sentinel, whole rows, irregular subscripts, and library calls.
WHOLE_LOOPS = [
    "{{ int i = {low}; q[{high} + 1] = 255; while (q[++i] < 255 - zero) sum += i; note(i); }}",
    "{{ int i = {high} + 1; words[{low}] = 0; while (words[--i] > (int)zero) ; note(i); }}",
    "{{ int i, j; for (i = 0; i < 12; ++i) for (j = 0; j < 50; ++j) sum += p[i * 50 + j] ^= grid[i][j]; }}",
    "{{ int i, j; for (i = 0; i < 9; ++i) for (j = 0; j < 40; ++j) SCREEN[i * 40 + j] = SCREEN[i * 40 + j + 40]; }}",
    "{{ unsigned char *s = p + {low}, c; p[{high}] = p[{high} + 1] = p[{high} + 2] = 0;"
    " while ((c = *s++) != 0) {{ if (c & 1) sum += *s++; if (c & 2) hidden ^= s[0]; }} note(s - p); }}",
    "{{ unsigned in = {low}, out = 0; while (in < {high}) {{ unsigned char c = b[in++];"
    " if (c & 1) sum += b[in++]; else if (c & 2) p[out++] = c; }} note(in); note(out); }}",
    "{{ int up = {low}, down = {high}; while (up < {high} && down > 0)"
    " if (words[up] < words[down]) words[up++] ^= 0x5555; else sum += words[down--] + up; note(down); }}",
    "{{ int at = -1, i; for (i = {low}; i <= {high}; ++i) {{ if (q[i] & 4) a[++at] = i;"
    " if (q[i] == 9) at = mode; else if (at > 0) sum += a[at - 1]; }} note(at); }}",
    "{{ int l = {low}, r = {high}; for (; l < r; ++l, --r) {{ sum += p[l]; p[l] = p[r]; p[r] = sum; }} note(r); }}",
    "{{ int *l = words + {low} + 2, *r = words + {high} + 2; for (; l <= r; r -= 2) *l++ ^= *r; note(r - l); }}",
    "{{ int i, last = {high} % 50; for (i = 0; i < last; ++i) tiny[i] += tiny[i + 1] + q[i]; note(i); }}",
    "{{ unsigned char column = {low}, *to = p; do *to++ = mode; while (++column % 8 != 3); note(to - p); }}",
    "memcpy(words, p, 600); (*(words + {high} / 2))++; note(memcmp(words, p, {low}) < 0);"
    " note(memcmp(p, words, {high}) > 0); note(strncmp((char *)words, (char *)p, {high}) == 0);",
    "{{ char *to = (char *)words; q[{high}] = to[{low} / 2] = 0; sum += strlen(strcat(to, (char *)q + {low})); }}",
    "memmove(q + 2, q, {high}); memset(p + {low}, mode, {high} - {low});",
    "p[{high}] = 0; sum += strlen((char *)p + {low}); memcpy(words, q + {low}, {high} - {low});",
]


class KernelGenerator(Generator):
    def number(self, value: int) -> str:
        return self.pick(["{}", "{}", "({} + zero)", "(({} + zero) & 1023)"]).format(value)

    def place(self, limit: int) -> str:
        if limit <= 50 and self.one_in(6):
            return "tiny[@]"
        return self.pick(ARRAYS).replace("#", self.pick(SUBSCRIPTS))

    def bounds(self, limit: int) -> tuple[int, int]:
        high = self.random.randrange(1, min(limit, self.pick([6, 40, 255, 600, 600])))
        if limit > 512 and self.one_in(6):
            high = self.pick([256, 512])
        return self.pick([0, 0, self.between(0, high)]), high

    def loop(self, counter: str, limit: int, body: str = "") -> str:
        low, high = self.bounds(limit)
        stride = self.pick([1, 1, 1, 1, 2, 3, 4, 17, 40, 255])
        types = ["int", "int", "unsigned", "unsigned", "long"]
        types += ["unsigned char"] * 3 * (high + stride < 256) + ["signed char"] * (high + stride < 128)
        kind = self.pick(types)
        for _ in range(self.random.randrange(3) + (not body)):
            statement = self.pick(STATEMENTS).format(x=self.place(limit), y=self.place(limit))
            if "cursor" not in statement or "cursor++" not in body:  # Twice would leave its array.
                body += " " + statement
        step = self.pick([str(stride), str(stride), self.number(stride), f"(unsigned char)({stride} + zero)"])
        form = self.pick(FORMS + [SIGNED_FORM] * (not kind.startswith("unsigned")))
        text = form.format(low=self.number(low), high=self.number(high), step=step, body=body, type=kind)
        after = self.pick(["", "", "note(@);", "note(*cursor);"])
        return f"{{ {kind} @; unsigned char *cursor = {self.pick('aq')};\n    {text} {after} }}".replace("@", counter)

    def kernel(self) -> str:
        choice = self.random.randrange(7)
        if choice == 0:
            return self.loop("i", 12, self.loop("j", 50, self.pick(ROW_STATEMENTS)))
        if choice in (1, 3):
            low, high = self.bounds(600)
            return self.pick(WHOLE_LOOPS).format(low=self.number(low), high=self.number(high))
        return self.loop("i", 600) + ("\n  " + self.loop("i", 600) if choice == 2 else "")

    def program(self) -> dict[str, str]:
        text, calls = PROLOGUE, []
        for index in range(KERNELS):
            text += (f"static void kernel{index}(unsigned char *p, unsigned char *q, int mode) {{\n"
                     "  unsigned sum = 0; unsigned long wide = 1; int place = 250, direction = mode ? 1 : -1;\n"
                     f"  {self.kernel()}\n  note(sum); note(wide); note(wide >> 16);\n}}\n")
            for _ in range(self.pick([1, 1, 2])):
                arguments = self.pick(["a", "b", "SCREEN", "a + 1"]), self.pick(["a", "b", "b + 1", "SCREEN"])
                calls.append(f"  for (i = 0; i < 2 + zero; ++i) kernel{index}({', '.join(arguments)}, i);")
        return {"main.c": text + MAIN % "\n".join(calls)}
