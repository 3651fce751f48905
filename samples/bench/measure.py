#!/usr/bin/env python3
"""Run benchmark programs under sim65 and compare them with the peers' recorded figures.

Each program must give the right answer for both seeds. Cycles and bytes are for seed 1, net of
the same command's empty program. Means are geometric. README.md says how peers.csv was measured.
"""
import argparse
import csv
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

HERE = Path(__file__).resolve().parent


def measure(compiler: list[str], source: Path, seed: int) -> tuple[int, int, float]:
    """Cycles, bytes and seconds spent compiling. Raises when the build or the answer is wrong."""
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder) / "image.sim"
        flags = ["-t", "sim6502", f"-DBENCH_SEED={seed}", "-o", str(image)]
        started = time.monotonic()
        subprocess.run([*compiler, *flags, source], check=True, capture_output=True, timeout=300)
        seconds = time.monotonic() - started
        output = subprocess.run(["sim65", "-c", "-x", "1000000000", image], check=True, capture_output=True).stdout
        return int(re.findall(rb"(\d+) cycles", output)[-1]), image.stat().st_size, seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler", help='a cl65-style command, such as "build/brisk65 -O3"')
    args = parser.parse_args()
    compiler = shlex.split(args.compiler)
    with tempfile.TemporaryDirectory() as folder:
        empty = Path(folder) / "empty.c"
        empty.write_text("int main(void) { return 0; }\n")
        base_cycles, base_bytes, _ = measure(compiler, empty, 1)

    columns = ("speed/oscar64", "speed/cc65", "bytes/oscar64", "bytes/cc65")
    print(f"{'program':16}{'cycles':>10}{'bytes':>7}{'seconds':>9}" + "".join(f"{name:>15}" for name in columns))
    ratios, wrong = [], 0
    for peer in csv.DictReader((HERE / "peers.csv").open()):
        name = peer["program"]
        try:
            cycles, size, seconds = measure(compiler, HERE / f"{name}.c", 1)
            measure(compiler, HERE / f"{name}.c", 2)
        except subprocess.SubprocessError as error:
            print(f"{name:16}FAILED: {error}")
            wrong += 1
            continue
        cycles, size = cycles - base_cycles, size - base_bytes
        ratios.append((int(peer["oscar64_cycles"]) / cycles, int(peer["cc65_cycles"]) / cycles,
                       size / int(peer["oscar64_bytes"]), size / int(peer["cc65_fast_bytes"])))
        print(f"{name:16}{cycles:10}{size:7}{seconds:9.2f}" + "".join(f"{ratio:15.2f}" for ratio in ratios[-1]))
    means = "".join(f", {name} {geometric_mean(values):.2f}" for name, values in zip(columns, zip(*ratios)))
    print(f"{len(ratios)} right, {wrong} failed{means}")
    return 1 if wrong else 0


sys.exit(main())
