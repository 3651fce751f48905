#!/usr/bin/env python3
"""Measure how compile time and memory grow with the size of a program.

Two shapes hold the same seeded mixture of loops, switches, lists and calls: many small functions,
and one huge function. A third is a game's event handlers, which are all equally hot.
"""
import argparse
import os
import random
import subprocess
import tempfile
from pathlib import Path

PRELUDE = """\
struct item { struct item *next; int value; unsigned char kind, flags; };
static volatile unsigned char port;
static unsigned char clamp(int value) { return value < 0 ? 0 : value > 255 ? 255 : value; }
"""
# A module is the data that a run of neighbouring statements shares.
MODULE = """\
static struct item items{m}[8], *first{m};
static unsigned char bytes{m}[16], mode{m};
static int total{m};
"""
STATEMENTS = ["""\
    for (i = 0; i < {k}; i++) {{
        if (bytes{m}[i] > a)
            total{m} += i;
    }}
""", """\
    switch (mode{m}) {{
    case 0:
        mode{m} = port & 3;
        break;
    case 1:
        a += {k};
        break;
    default:
        mode{m} = 0;
    }}
""", """\
    for (p = first{m}; p; p = p->next) {{
        if (p->kind == {k})
            break;
        a ^= p->flags;
    }}
""", """\
    p = &items{m}[a & 7];
    if (!p->flags) {{
        p->flags = p->kind = port;
        p->next = first{m};
        first{m} = p;
    }}
""", """\
    if (a > {k} && total{m} < b) {{
        bytes{m}[a & 15] = clamp(b);
    }} else {{
        b -= items{m}[{k} & 7].value++;
    }}
""", """\
    a += port;
    b = (b >> 1) + a;
    port = b;
"""]
LOCALS = "    struct item *p;\n    int i;\n"
STATEMENTS_PER_FUNCTION = 4
STATEMENTS_PER_MODULE = 40

GAME = """\
#include <stdio.h>
#include <string.h>
struct actor { unsigned char x, y, kind; int health; char name[8]; };
static struct actor actors[32];
static unsigned char map[256];
static int score;
volatile unsigned char port;
static unsigned char dice(void) { static unsigned seed = 1; seed = seed * 5 + port; return seed >> 8; }
static void hurt(struct actor *p, int by) { p->health -= by; if (p->health < 0) { p->kind = 0; score += by; } }
static void say(const char *text) { while (*text) port = *text++; }
"""
HANDLER = """\
static unsigned char timer{n};
static void handle{n}(struct actor *p) {{
    unsigned char i;
    if (++timer{n} > {k}) {{
        say("event {n}");
        timer{n} = 0;
    }}
    for (i = 0; i < {k}; i++)
        if (actors[i].x == p->x + ({n} & 3)) hurt(&actors[i], {damage});
    p->x = {position};
    map[p->y] = {tile};
    {ending}
}}
"""
ENDINGS = ['strcpy(p->name, "n{n}");', 'printf("%d {n}", score);',
           "score += p->health * {k};", "p->kind = score / {k};"]


def statements(lines: int) -> tuple[str, list[str]]:
    """The declarations, and statements that fill about that many lines."""
    choices = random.Random(1)
    body = [choices.choice(STATEMENTS).format(m=index // STATEMENTS_PER_MODULE, k=choices.randrange(2, 16))
            for index in range(lines * 6 // sum(each.count("\n") for each in STATEMENTS))]
    return PRELUDE + "".join(MODULE.format(m=m) for m in range(len(body) // STATEMENTS_PER_MODULE + 1)), body


def one_function(lines: int) -> str:
    text, body = statements(lines)
    start = f"{text}int main(void) {{\n{LOCALS}    unsigned char a = port;\n    int b = 0;\n"
    return f"{start}{''.join(body)}    return b;\n}}\n"


def many_functions(lines: int) -> str:
    """Each function is called by its parent in a binary tree, and by a near neighbour."""
    text, body = statements(lines * 3 // 4)
    count = len(body) // STATEMENTS_PER_FUNCTION
    for number in reversed(range(count)):
        own = body[number * STATEMENTS_PER_FUNCTION:][:STATEMENTS_PER_FUNCTION]
        calls = [f"    if (port) b += step{callee}(a, b);\n"
                 for callee in (2 * number + 1, 2 * number + 2, number + 3) if callee < count]
        text += f"static int step{number}(unsigned char a, int b) {{\n{LOCALS}{''.join(own + calls)}    return b;\n}}\n"
    return text + "int main(void) { return step0(port, 0); }\n"


def handlers(lines: int) -> str:
    choices = random.Random(1)

    def expression(depth: int, *operands: str) -> str:
        if depth == 0 or choices.random() < 0.25:
            return choices.choice(operands) if choices.random() < 0.7 else str(choices.randrange(1, 200))
        left, right = (expression(depth - 1, *operands) for _ in range(2))
        return f"({left} {choices.choice('++--&|^')} {right})"

    count = lines // (HANDLER.count("\n") + 1)
    text = GAME + "".join(
        HANDLER.replace("{ending}", choices.choice(ENDINGS)).format(
            n=n, k=choices.randrange(3, 32), damage=expression(1, "p->y", "i", "score"),
            position=expression(2, "p->x", "p->y", "dice()"), tile=expression(2, "p->kind", "map[p->x]"))
        for n in range(count))
    table = "".join(f"    handle{n},\n" for n in range(count))
    return (f"{text}static void (*const table[])(struct actor *) = {{\n{table}}};\n"
            "int main(void) {\n    while (port)\n        for (unsigned char i = 0; i < 32; i++)\n"
            f"            table[(actors[i].kind + score) % {count}u](&actors[i]);\n}}\n")


def measure(command: list[str], source: Path) -> tuple[float, int]:
    """Seconds of processor time, and megabytes. It stops at assembly, which need not fit the machine."""
    process = subprocess.Popen([*command, "-w", "-t", "sim6502", "-S", "-o", source.with_suffix(".s"), source])
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{source.name} did not compile")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments go to the compiler.",
                                     allow_abbrev=False)
    parser.add_argument("--compiler", default="build/brisk65")
    parser.add_argument("--lines", type=int, nargs="+", default=[1000, 10000])
    parser.add_argument("--runs", type=int, default=3, help="of which the quickest counts")
    parser.add_argument("--keep", type=Path, help="only write the programs, into this folder")
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        for shape in (many_functions, one_function, handlers):
            for lines in arguments.lines:
                source = (arguments.keep or Path(scratch)) / f"{shape.__name__}_{lines}.c"
                source.write_text(shape(lines))
                if not arguments.keep:
                    seconds, megabytes = min(measure([arguments.compiler, *options], source)
                                             for _ in range(arguments.runs))
                    print(f"{source.stem:24}{seconds:7.2f} s{megabytes:6} MB", flush=True)


if __name__ == "__main__":
    main()
