#!/usr/bin/env python3
"""Write seeded C programs of two files each, for run_programs.py.

"loops" aims at the loop and layout passes, "scalars" at arithmetic and instruction selection, and
"calls" at conventions, frames and recursion. The expected output is that of the interpreter
on the unoptimised IR.
"""
import argparse
import itertools
import subprocess
from collections.abc import Callable
from pathlib import Path

from generators.calls import CallGenerator
from generators.generator import Generator
from generators.loops import LoopGenerator
from generators.scalars import ScalarGenerator

ROOT = Path(__file__).resolve().parent.parent
KINDS: dict[str, Callable[[int], Generator]] = {
    "loops": LoopGenerator, "scalars": ScalarGenerator, "calls": CallGenerator}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="receives a folder for each kind and seed")
    parser.add_argument("--kinds", default=",".join(KINDS), help="default: %(default)s")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--compiler", type=Path, default=ROOT / "build/brisk65")
    args = parser.parse_args()
    for kind, seed in itertools.product(args.kinds.split(","), range(args.first, args.first + args.count)):
        folder = args.folder / f"{kind}{seed}"
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in KINDS[kind](seed).program().items():
            (folder / name).write_text(text)
        reference = [args.compiler.resolve(), "-w", "-t", "sim6502", "-O0", "--interpret", "main.c", "other.c"]
        (folder / "main.expected").write_bytes(subprocess.check_output(reference, cwd=folder, timeout=60))


if __name__ == "__main__":
    main()
