#!/usr/bin/env python3
"""Run the benchmark programs under sim65 and compare them with the peers. README.md explains the columns.

Arguments that are not listed here go to the compiler. The default level is -O3.
"""
import argparse
import functools
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

import headline
from figures import HERE, LEVELS, RATIOS, SUITES, Figures, Record, means, peers_in, read_record, write_record


@functools.cache
def run(command: tuple[str, ...], source: Path, seed: int = 1) -> Figures:
    """Gross figures, with all uninitialised memory as `ram`. Raises when the build or the answer is wrong."""
    with tempfile.TemporaryDirectory() as folder:
        image, layout = Path(folder) / "image", Path(folder) / "map"
        subprocess.run([*command, "--verify", "-t", "sim6502", f"-DBENCH_SEED={seed}", "-m", layout,
                        "-o", image, source], check=True, timeout=300)
        output = subprocess.run(["sim65", "-c", "-x", "1000000000", image], check=True, capture_output=True).stdout
        blank = re.findall(r"(?m)^\w*BSS\w* +\w{6} +\w{6} +(\w{6})", layout.read_text())
        return Figures(int(re.findall(rb"(\d+) cycles", output)[-1]), image.stat().st_size,
                       sum(int(size, 16) for size in blank))


def measure_all(compiler: str, options: list[str], folder: Path) -> dict[str, Figures]:
    command = (compiler, *options)
    with tempfile.NamedTemporaryFile("w", suffix=".c") as source:
        print("int main(void) { return 0; }", file=source, flush=True)
        empty = run(command, Path(source.name))

    def measure(name: str) -> Figures:
        gross = run(command, folder / f"{name}.c")
        added = max(gross.ram - run((compiler, "-O0"), folder / f"{name}.c").ram, 0)
        return Figures(gross.cycles - empty.cycles, gross.bytes - empty.bytes, added)

    names = list(peers_in(folder))
    with ThreadPoolExecutor(cpu_count()) as pool:
        return dict(zip(names, pool.map(measure, names)))


def measure_record(compiler: str) -> Record:
    return {level: {name: figures for folder in SUITES.values()
                    for name, figures in measure_all(compiler, [level], folder).items()} for level in LEVELS}


def show(compiler: str, options: list[str], folder: Path) -> None:
    results, peers = measure_all(compiler, options, folder), peers_in(folder)
    print(f"{'program':12}{'cycles':>10}{'bytes':>7}{'ram':>6}" + "".join(f"{name:>15}" for name in RATIOS))
    for name, figures in results.items():
        run((compiler, *options), folder / f"{name}.c", seed=2)
        ratios = "".join(f"{ratio(figures, peers[name]):15.2f}" for ratio in RATIOS.values())
        print(f"{name:12}{figures.cycles:10}{figures.bytes:7}{figures.ram:6}{ratios}")
    print(f"{'geometric mean':35}" + "".join(f"{mean:15.2f}" for mean in means(results, peers).values()))


def regressions(compiler: str) -> list[str]:
    record = read_record()
    return [f"{name} at {level}: {now}, against {record[level].get(name, 'nothing')} recorded"
            for level, results in measure_record(compiler).items() for name, now in results.items()
            if name not in record[level] or now.is_worse_than(record[level][name])]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--compiler", default=str(HERE.parents[1] / "build/brisk65"))
    parser.add_argument("--folder", type=Path, default=HERE, help="the programs to show, with their peers.csv")
    parser.add_argument("--check", action="store_true", help="fail if any figure is worse than in recorded.csv")
    parser.add_argument("--record", action="store_true", help="rewrite recorded.csv, and the manual's figures")
    arguments, options = parser.parse_known_args()
    if options and (arguments.check or arguments.record):
        parser.error("--check and --record take no options for the compiler")
    try:
        if arguments.record:
            write_record(measure_record(arguments.compiler))
            headline.publish(read_record())
        elif not arguments.check:
            show(arguments.compiler, ["-O3", *options], arguments.folder)
        elif worse := regressions(arguments.compiler):
            print(*worse, "If the loss is worth it, `./dev record` accepts it.", sep="\n")
            return 1
    except subprocess.SubprocessError as fault:
        print(f"FAILED: {fault}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
