#!/usr/bin/env python3
"""Check that each benchmark's IR prints back as it was read, and runs right from that text."""
import subprocess
import sys
import tempfile
from pathlib import Path

BENCH = Path(__file__).resolve().parents[2] / "samples/bench"


def check(compiler: str, source: Path, stored: Path) -> None:
    def run(*arguments: str | Path) -> bytes:
        return subprocess.run([compiler, "-t", "sim6502", *arguments], check=True, stdout=subprocess.PIPE).stdout

    for level, form in (("-O0", "--print=ir"), ("-O2", "--emit=ir")):
        stored.write_bytes(run(level, form, source))
        if run("-O0", "--passes=", form, stored) != stored.read_bytes():
            raise ValueError(f"the text from {level} prints back differently")
        run("-O0", "--interpret", stored)
        run("-O0", "--run", stored)


def main(compiler: str) -> int:
    sources = sorted(BENCH.glob("*.c"))
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for source in sources:
            try:
                check(compiler, source, Path(folder) / f"{source.stem}.ir")
            except (subprocess.CalledProcessError, ValueError) as fault:
                print(f"FAILED {source.name}: {fault}")
                failures += 1
    print(f"{len(sources) - failures} of {len(sources)} programs survive the round trip")
    return 1 if failures or not sources else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
