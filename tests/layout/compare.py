#!/usr/bin/env python3
"""Check that C with structs and pointers runs about as fast as C with byte arrays, and as assembly.

Each program comes in three forms, which must exit with the same status.
"""
import re
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
MOST_OVERHEAD = {"arrays.c": 1.15, "assembly.s": 1.25}


def run(compiler: str, name: str) -> tuple[int, int]:
    """The exit status and the cycles."""
    result = subprocess.run([compiler, "-O3", "--run", "--cycles", FOLDER / name],
                            stdout=subprocess.PIPE, text=True, timeout=60)
    return result.returncode, int(re.findall(r"(\d+) cycles", result.stdout)[-1])


def main(compiler: str) -> int:
    failed = False
    for program in ("entities", "list"):
        status, cycles = run(compiler, f"{program}_structs.c")
        for form, limit in MOST_OVERHEAD.items():
            other_status, other_cycles = run(compiler, f"{program}_{form}")
            ratio = cycles / other_cycles
            print(f"{program}: {cycles} cycles, {ratio:.3f} times {form} (at most {limit});"
                  f" exit status {status} and {other_status}")
            failed |= ratio > limit or status != other_status
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
