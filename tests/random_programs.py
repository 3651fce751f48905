#!/usr/bin/env python3
"""Write seeded C programs, for run_programs.py.

docs/testing.md says what each kind holds.
The expected output is that of the interpreter on the unoptimised IR. A program that it cannot
finish is reported and gets none, and the exit status is then 1.
"""
import argparse
import itertools
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from generators.aliases import AliasGenerator
from generators.calls import CallGenerator
from generators.generator import Generator
from generators.kernels import KernelGenerator
from generators.loops import LoopGenerator
from generators.objects import ObjectGenerator
from generators.pools import PoolGenerator
from generators.scalars import ScalarGenerator

ROOT = Path(__file__).resolve().parent.parent
KINDS: dict[str, Callable[[int], Generator]] = {
    "loops": LoopGenerator, "scalars": ScalarGenerator, "calls": CallGenerator, "objects": ObjectGenerator,
    "kernels": KernelGenerator, "pools": PoolGenerator, "aliases": AliasGenerator}
SECONDS_PER_RUN = 60


def record_output(folder: Path, compiler: Path) -> str | None:
    """Returns why there is no output to record, if there is none."""
    expected = folder / "main.expected"
    expected.unlink(missing_ok=True)
    sources = sorted(path.name for path in folder.glob("*.c"))
    try:
        run = subprocess.run([compiler.resolve(), "-w", "-O0", "--interpret", *sources],
                             cwd=folder, capture_output=True, timeout=SECONDS_PER_RUN)
    except subprocess.TimeoutExpired:
        return f"still running after {SECONDS_PER_RUN} seconds"
    if run.returncode != 0:
        return run.stderr.decode(errors="replace").partition("\n")[0] or f"exit status {run.returncode}"
    expected.write_bytes(run.stdout)
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="receives a folder for each kind and seed")
    parser.add_argument("--kinds", default=",".join(KINDS), help="default: %(default)s")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--compiler", type=Path, default=ROOT / "build/brisk65")
    args = parser.parse_args()
    if unknown := set(args.kinds.split(",")) - KINDS.keys():
        parser.error(f"there is no kind {unknown.pop()!r}")
    status = 0
    for kind, seed in itertools.product(args.kinds.split(","), range(args.first, args.first + args.count)):
        folder = args.folder / f"{kind}{seed}"
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in KINDS[kind](seed).program().items():
            (folder / name).write_text(text)
        if fault := record_output(folder, args.compiler):
            print(f"NO EXPECTED OUTPUT for {folder}: {fault}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
