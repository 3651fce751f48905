#!/usr/bin/env python3
"""Compile C programs that check themselves, and run them under sim65 at each optimisation level.

A program passes when it exits with status 0. Every x.c below a folder is one program, except that
a folder with a main.c is one program of all its .c and .s files, and a folder with a Makefile is
left out. Beside x.c, x.input is its standard input and x.expected (or x.c.expected) the output
that it must give. In x.c, a line "// options: ..." adds to the compiler's options, and
"// arguments: ..." gives argv.
"""
import argparse
import difflib
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SECONDS_PER_RUN = 120
OTHER_HEAP = {"MALLOC_CONF": "tcache:false", "MALLOC_MMAP_THRESHOLD_": "4096"}


@dataclass
class Program:
    main: Path
    sources: list[Path]

    def words(self, directive: str) -> list[str]:
        lines = re.findall(rf"^// {directive}:(.*)$", self.main.read_text(errors="replace"), re.MULTILINE)
        return shlex.split(" ".join(lines))

    def beside(self, suffix: str) -> bytes | None:
        paths = (self.main.with_suffix(suffix), self.main.with_suffix(".c" + suffix))
        return next((path.read_bytes() for path in paths if path.exists()), None)


def find_programs(path: Path) -> Iterator[Program]:
    if path.is_file() and path.suffix == ".c":
        yield Program(path, [path])
    elif not path.is_dir() or (path / "Makefile").exists():
        return
    elif (path / "main.c").exists():
        yield Program(path / "main.c", sorted(file for file in path.iterdir() if file.suffix in (".c", ".s")))
    else:
        for entry in sorted(path.iterdir()):
            yield from find_programs(entry)


def fault_of(program: Program, compiler: list[str]) -> str | None:
    """What went wrong, or None when the program passes."""
    command = [*compiler, *program.words("options"), *(source.name for source in program.sources),
               "--", *program.words("arguments")]
    try:
        run = subprocess.run(command, cwd=program.main.parent, input=program.beside(".input") or b"",
                             capture_output=True, timeout=SECONDS_PER_RUN)
    except subprocess.TimeoutExpired:
        return f"still running after {SECONDS_PER_RUN} seconds"
    output = run.stdout.decode(errors="replace").splitlines()
    if run.returncode != 0:
        details = output[-5:] + run.stderr.decode(errors="replace").splitlines()[:10]
        return "\n    ".join([f"exit status {run.returncode}", *details])
    expected = program.beside(".expected")
    if expected is not None and expected != run.stdout:
        changes = difflib.unified_diff(expected.decode(errors="replace").splitlines(), output, lineterm="", n=0)
        return "\n    ".join(["wrong output", *list(changes)[2:12]])
    return None


def variation_of(program: Program, compiler: list[str]) -> str | None:
    """Compiles it twice, the second time with memory allocated differently."""
    command = [*compiler, *program.words("options"), *(source.name for source in program.sources)]
    first, second = (subprocess.run(command, cwd=program.main.parent, env=settings,
                                    capture_output=True, timeout=SECONDS_PER_RUN)
                     for settings in (None, os.environ | OTHER_HEAP))
    if first.returncode != 0:
        return f"exit status {first.returncode}"
    return None if first.stdout == second.stdout else "two runs wrote different assembly"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path, help="folders or C files")
    parser.add_argument("--compiler", type=Path, default=ROOT / "build/brisk65")
    parser.add_argument("--levels", default="0,2,3,z", help="default: %(default)s")
    parser.add_argument("--options", default="", help="for the compiler, as in --options='-t sim65c02'")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--interpret", action="store_true", help="run the IR instead of the code")
    mode.add_argument("--twice", action="store_true", help="only check that two compilations give the same assembly")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()

    programs = [program for path in args.paths for program in find_programs(path)]
    if not programs:
        parser.error("no programs there")
    check, how = fault_of, ["--interpret"] if args.interpret else ["--run", "--max-cycles", "2000000000"]
    if args.twice:
        check, how = variation_of, ["-t", "sim6502", "--emit=asm"]
    compiler = [str(args.compiler.resolve()), "--verify", "-w", *how, *shlex.split(args.options)]
    runs = [(program, f"-O{level}") for program in programs for level in args.levels.split(",")]
    failures = 0
    with ThreadPoolExecutor(args.jobs) as pool:
        faults = pool.map(lambda run: check(run[0], [*compiler, run[1]]), runs)
        for (program, level), fault in zip(runs, faults):
            if fault:
                failures += 1
                print(f"FAILED {program.main} {level}: {fault}", flush=True)
    print(f"{len(runs) - failures} of {len(runs)} runs passed ({len(programs)} programs)")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
