#!/usr/bin/env python3
"""Check what the loop passes promise about cycles, which sim65 counts exactly."""
import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

SUM = """static volatile unsigned bound = %d, result;
int main(void) {
  unsigned i, n = bound, sum = 0;
  for (i = 0; i < n; ++i) sum += %s;
  result = sum;
  return result != %du;
}
"""
BLOCK = """unsigned char from[4000], to[4000];
static volatile unsigned place = 3999;
int main(void) {
  int i;
  from[place] = 7;
  %s
  return to[place] != %d;
}
"""


def cycles_of(source: str, compiler: Path, level: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "p.c").write_text(source)
        run = subprocess.run([compiler, "-w", level, "--run", "--cycles", "p.c"],
                             cwd=folder, check=True, stdout=subprocess.PIPE, text=True)
    return int(re.findall(r"(\d+) cycles", run.stdout)[-1])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", type=Path, default=ROOT / "build/brisk65")
    compiler = parser.parse_args().compiler.resolve()
    verdicts = []

    def report(what: str, holds: bool) -> None:
        print("ok    " if holds else "FAILED", what)
        verdicts.append(holds)

    for level in ("-O2", "-O3"):
        for term, power in (("i", 1), ("i * i", 2)):
            few, many = (cycles_of(SUM % (n, term, sum(i**power for i in range(n)) % 65536), compiler, level)
                         for n in (600, 60000))
            report(f"{level}: the sum of {term} takes {few} cycles to 600 and {many} to 60,000", many < 1.5 * few)

    # The same program with one byte moved leaves out start-up, which clears both arrays.
    for name, value, most in (("copy", "from[i]", 12), ("fill", "7", 8)):
        whole, single = (cycles_of(BLOCK % (f"{head} to[i] = {value};", 7), compiler, "-O3")
                         for head in ("for (i = 0; i < 4000; ++i)", "i = place;"))
        each = (whole - single) / 4000
        report(f"-O3: a {name} of 4,000 bytes takes {each:.2f} cycles a byte", 4 <= each <= most)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
