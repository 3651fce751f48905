"""What every generator needs: seeded choices, fresh names, and two files that share a header."""
import random
from abc import ABC, abstractmethod

PRELUDE = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef unsigned char u8; typedef unsigned u16; typedef unsigned long u32;
typedef signed char s8; typedef int s16; typedef long s32;
#define NOTE(value) (sum = (sum << 1 | sum >> 15) + (u16)(value))
static inline s32 whole(float x) { return x > -1e9f && x < 1e9f ? (s32)x : 7; }
"""
FLOATS = ["0.0f", "-0.0f", "1.0f", "-1.0f", "0.5f", "2.0f", "10.0f", "0.1f", "-3.75f", "255.5f", "1e-40f", "3e38f"]
REPORTING = """static void note(u32 value) { NOTE(value ^ value >> 16); }
static void show(void) { for (u8 at = 0; at < 16; at += 4) putchar('a' + (sum >> at & 15)); putchar('\\n'); }"""


class Generator(ABC):
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.between = self.random.randint
        self.header = [PRELUDE]
        self.files: tuple[list[str], list[str]] = ([], [])
        self.names = 0
        self.define("u16 sum")

    @abstractmethod
    def program(self) -> dict[str, str]:
        """Each file's text, by its name."""

    def one_in(self, count: int) -> bool:
        return self.random.randrange(count) == 0

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def define(self, declaration: str, initialiser: str = "") -> None:
        self.header.append(f"extern {declaration};")
        self.pick(self.files).append(f"{declaration}{initialiser and ' = '}{initialiser};")

    def sources(self, steps: list[str]) -> dict[str, str]:
        """The program, with a `main` that takes these steps."""
        self.files[0].extend([REPORTING, "int main(void) {", *steps, "return 0;", "}"])
        main, other = ("\n".join(['#include "shared.h"', *lines, ""]) for lines in self.files)
        return {"shared.h": "\n".join([*self.header, ""]), "main.c": main, "other.c": other}
